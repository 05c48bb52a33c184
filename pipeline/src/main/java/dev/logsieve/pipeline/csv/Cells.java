package dev.logsieve.pipeline.csv;

import dev.logsieve.reader.json.Bytes;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.json.TextBuffer;
import java.util.Arrays;

/**
 * Cuts one row into cells, on its bytes. A CSV library would not do: it gives neither the offset
 * and bytes of a bad row, nor word of a quote that never closes.
 */
public final class Cells {
  /** How a row ended. */
  public enum Outcome {
    WHOLE,
    /** The row ends inside quotes, and goes on in the next line. */
    OPEN_QUOTE,
    TEXT_AFTER_QUOTE
  }

  private final Separator separator;
  private final Slice cell = new Slice();
  private final TextBuffer unquoted = new TextBuffer();
  private byte[] bytes = new byte[0];
  private int[] ends = new int[16];
  private int start;
  private int rowEnd;
  private int count;

  public Cells(Separator separator) {
    this.separator = separator;
  }

  public Outcome split(Slice row) {
    bytes = row.bytes();
    start = row.start();
    rowEnd = row.end();
    return split(true);
  }

  /** For a row of a tab file that came out too short: its quotes are text that happens to pair. */
  public void splitAtEveryTab() {
    if (!separator.isCsv()) {
      split(false);
    }
  }

  private Outcome split(boolean quoting) {
    count = 0;
    Outcome outcome = Outcome.WHOLE;
    for (int position = start; position <= rowEnd; ) {
      int end = Bytes.find(bytes, position, rowEnd, separator.symbol());
      if (quoting && cell.set(bytes, position, end).trim().hasAt(cell.start(), "\"")) {
        int closing = closingQuote(cell.start(), rowEnd);
        int next = Bytes.find(bytes, closing, rowEnd, separator.symbol());
        Outcome quoted =
            closing == rowEnd
                ? Outcome.OPEN_QUOTE
                : cell.set(bytes, closing + 1, next).trim().isEmpty()
                    ? Outcome.WHOLE
                    : Outcome.TEXT_AFTER_QUOTE;
        // In a tab file, any quote that does not enclose a whole cell is text.
        if (quoted == Outcome.WHOLE || separator.isCsv()) {
          end = next;
          outcome = quoted == Outcome.WHOLE ? outcome : quoted;
        }
      }
      if (count == ends.length) {
        ends = Arrays.copyOf(ends, 2 * count);
      }
      ends[count++] = end;
      position = end + 1;
    }
    return outcome;
  }

  private int closingQuote(int opening, int end) {
    int quote = Bytes.find(bytes, opening + 1, end, '"');
    while (quote + 1 < end && bytes[quote + 1] == '"') {
      quote = Bytes.find(bytes, quote + 2, end, '"');
    }
    return quote;
  }

  public int count() {
    return count;
  }

  /** How many cells there are up to the last one that is not empty. */
  public int filled() {
    int filled = count;
    while (filled > 0 && get(filled - 1).isEmpty()) {
      filled--;
    }
    return filled;
  }

  /** A cell, unquoted and trimmed. It holds until the next call. */
  public Slice get(int index) {
    if (!isQuoted(index)) {
      return cell;
    }
    unquoted.clear();
    for (int position = cell.start() + 1; position < cell.end() - 1; ) {
      int quote = Bytes.find(bytes, position, cell.end(), '"');
      unquoted.append(bytes, position, Math.min(quote + 1, cell.end() - 1));
      position = quote + 2;
    }
    return unquoted.view(cell).trim();
  }

  /** Whether quotes enclose the whole cell. Any other quote is text. */
  public boolean isQuoted(int index) {
    cell.set(bytes, index == 0 ? start : ends[index - 1] + 1, ends[index]).trim();
    return cell.length() >= 2
        && bytes[cell.start()] == '"'
        && closingQuote(cell.start(), cell.end()) == cell.end() - 1;
  }
}
