package dev.logsieve.intersect.list;

import dev.logsieve.pipeline.error.UserException;
import dev.logsieve.pipeline.input.Lines;
import dev.logsieve.pipeline.json.Bytes;
import dev.logsieve.pipeline.json.RejectReason;
import dev.logsieve.pipeline.json.Rejection;
import dev.logsieve.pipeline.json.Slice;
import dev.logsieve.pipeline.json.TextBuffer;
import java.io.IOException;

/** Reads the row that starts at the current line, which in a CSV may take further lines. */
final class ListRows {
  /** A quote that is still open after this much is taken never to close. */
  private static final int LONGEST_QUOTED_ROW = 1 << 20;

  private final String file;
  private final Lines lines;
  private final ListEncoding encoding;
  private final Cells cells;
  private final Slice text = new Slice();
  private final TextBuffer joined = new TextBuffer();
  private long offset;
  private long number;
  private boolean severalLines;

  ListRows(String file, Lines lines, Separator separator, ListEncoding encoding) {
    this.file = file;
    this.lines = lines;
    this.encoding = encoding;
    this.cells = new Cells(separator);
  }

  /** Reads a row. Even one that is rejected is read to its end, and has {@link #cells}. */
  void read() throws IOException, Rejection {
    offset = lines.offset();
    number = lines.number();
    severalLines = false;
    text.set(lines.bytes(), lines.start(), lines.end());
    Cells.Outcome outcome = cells.split(text);
    if (outcome == Cells.Outcome.OPEN_QUOTE) {
      outcome = readOn();
    }
    if (lines.isTooLong()) {
      throw lines.tooLong();
    }
    if (outcome == Cells.Outcome.TEXT_AFTER_QUOTE) {
      throw new Rejection(RejectReason.MALFORMED, "text follows a cell's closing quote");
    }
    if (encoding.convert(text)) {
      cells.split(text);
    }
  }

  private Cells.Outcome readOn() throws IOException {
    severalLines = true;
    joined.clear();
    joined.append(text);
    Cells.Outcome outcome = Cells.Outcome.OPEN_QUOTE;
    while (outcome == Cells.Outcome.OPEN_QUOTE && joined.length() < LONGEST_QUOTED_ROW) {
      joined.append(lines.bytes(), lines.end(), lines.end() + 1);
      if (lines.bytes()[lines.end()] == '\r') {
        joined.append('\n');
      }
      if (!lines.next()) {
        break;
      }
      joined.append(lines.bytes(), lines.start(), lines.end());
      if (Bytes.find(lines.bytes(), lines.start(), lines.end(), '"') < lines.end()) {
        outcome = cells.split(joined.view(text));
      }
    }
    // With text after it, the quote that was found opens a later cell, and rows were swallowed.
    if (outcome != Cells.Outcome.WHOLE) {
      throw UserException.data(
          file + ":" + number + ": a quote opens a cell and never closes (within 1 MiB).",
          "Close the quote, or double it if it is part of the text.");
    }
    return outcome;
  }

  Cells cells() {
    return cells;
  }

  long offset() {
    return offset;
  }

  long number() {
    return number;
  }

  /** The row as the file has it. */
  Slice raw() {
    return severalLines ? joined.view(new Slice()) : lines.raw();
  }
}
