package dev.logsieve.pipeline.csv;

import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.json.Bytes;
import dev.logsieve.reader.json.RejectReason;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.json.TextBuffer;
import dev.logsieve.reader.records.Lines;
import java.io.IOException;

/** Reads the row that starts at the current line, which in a CSV may take further lines. */
public final class CsvRows {
  /** A quote that is still open after this much is taken never to close. */
  private static final int LONGEST_QUOTED_ROW = 1 << 20;

  private final String file;
  private final Lines lines;
  private final TextEncoding encoding;
  private final Cells cells;
  private final Slice text = new Slice();
  private final Slice trimmed = new Slice();
  private final TextBuffer joined = new TextBuffer();
  private long offset;
  private long number;
  private boolean severalLines;

  public CsvRows(String file, Lines lines, Separator separator, TextEncoding encoding) {
    this.file = file;
    this.lines = lines;
    this.encoding = encoding;
    this.cells = new Cells(separator);
  }

  /** Reads a row. Even one that is rejected is read to its end, and has {@link #cells}. */
  public void read() throws IOException, Rejection {
    offset = lines.offset();
    number = lines.number();
    severalLines = false;
    text.set(lines.bytes(), lines.start(), lines.end());
    Cells.Outcome outcome = cells.split(text);
    // A quote in a comment must not swallow the rows below it.
    if (outcome == Cells.Outcome.OPEN_QUOTE
        && !text.hasAt(text.start(), "# ")
        && !text.hasAt(text.start(), "! ")) {
      outcome = readOn();
    }
    if (lines.isTooLong()) {
      throw lines.tooLong();
    }
    if (outcome != Cells.Outcome.WHOLE) {
      throw new Rejection(
          RejectReason.MALFORMED,
          Rejection.Fault.CELLS,
          outcome == Cells.Outcome.OPEN_QUOTE
              ? "a cell's quote never closes"
              : "text follows a cell's closing quote");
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

  /** The row as UTF-8, trimmed. It holds until the next call. */
  public Slice text() {
    return trimmed.set(text.bytes(), text.start(), text.end()).trim();
  }

  public Cells cells() {
    return cells;
  }

  public long offset() {
    return offset;
  }

  public long number() {
    return number;
  }

  /** In bytes, over all its lines. */
  public long length() {
    return lines.offset() - offset + lines.length();
  }

  /** The row as the file has it. */
  public Slice raw() {
    return severalLines ? joined.view(new Slice()) : lines.raw();
  }
}
