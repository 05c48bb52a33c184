package dev.logsieve.pipeline.console;

import static java.util.stream.Collectors.joining;

import dev.logsieve.reader.error.Messages;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** Rows of text in aligned columns, for a terminal. */
public final class TextTable {
  private TextTable() {}

  /** The first row is the header. A column of numbers is aligned on the right. */
  public static String of(List<List<String>> rows) {
    List<StringBuilder> lines = rows.stream().map(row -> new StringBuilder()).toList();
    for (int column = 0; column < rows.get(0).size(); column++) {
      int index = column;
      List<String> cells =
          rows.stream()
              .map(row -> StringUtils.abbreviate(Messages.plain(row.get(index)), 60))
              .toList();
      int width = cells.stream().mapToInt(String::length).max().orElse(0);
      boolean numeric =
          cells.stream()
              .skip(1)
              .allMatch(cell -> cell.matches("null|-|-?[\\d.,E-]+( ?[a-zA-Z]{1,3})?"));
      for (int row = 0; row < cells.size(); row++) {
        String cell = cells.get(row);
        lines
            .get(row)
            .append("  ")
            .append(numeric ? StringUtils.leftPad(cell, width) : StringUtils.rightPad(cell, width));
      }
    }
    return lines.stream().map(line -> line.toString().stripTrailing()).collect(joining("\n"));
  }
}
