package dev.logsieve.pipeline.csv;

import dev.logsieve.reader.error.Values;

/** What stands between the cells of a row. */
public enum Separator {
  TAB('\t'),
  COMMA(','),
  SEMICOLON(';'),
  /** One column. It is read like a tab file, so a second cell is noticed and not swallowed. */
  NONE('\t');

  private final char symbol;

  Separator(char symbol) {
    this.symbol = symbol;
  }

  public static Separator parse(String text) {
    return switch (text) {
      case "\t", "\\t" -> TAB;
      case "," -> COMMA;
      case ";" -> SEMICOLON;
      default -> Values.choice(text, Separator.class);
    };
  }

  public char symbol() {
    return symbol;
  }

  /** Whether quotes follow RFC 4180, so that a row may span lines. */
  public boolean isCsv() {
    return symbol != '\t';
  }
}
