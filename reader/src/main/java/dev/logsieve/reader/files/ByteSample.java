package dev.logsieve.reader.files;

import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.json.Slice;
import java.io.Serializable;

/**
 * Tells text from other data by its share of control characters. Text in any 8-bit or multi-byte
 * encoding has next to none; compressed data has a tenth, and UTF-16 up to a half.
 */
public record ByteSample(long bytes, long controls) implements Serializable {
  public static final ByteSample EMPTY = new ByteSample(0, 0);

  private static final int MOST_BYTES = 1 << 20;

  /** This sample with more bytes in it, until it is large enough. */
  public ByteSample with(Slice more) {
    int length = (int) Math.min(more.length(), MOST_BYTES - bytes);
    int found = 0;
    for (int position = more.start(); position < more.start() + length; position++) {
      byte next = more.bytes()[position];
      // From tab to CR is white space, and ESC starts a terminal's colours.
      found += next >= 0 && next < ' ' && (next < '\t' || next > '\r') && next != 0x1b ? 1 : 0;
    }
    return length <= 0 ? this : new ByteSample(bytes + length, controls + found);
  }

  public ByteSample plus(ByteSample other) {
    return new ByteSample(bytes + other.bytes, controls + other.controls);
  }

  public boolean isText() {
    return controls * 50 <= bytes;
  }

  /** The failure for some files that have no accepted line, and are not text. */
  public static UserException notText(String file, String badLines) {
    return UserException.data(
        file + " looks like a binary file, and has no record." + badLines,
        "Move it out of the input. If it is compressed in one of Hadoop's formats, give it its"
            + " extension: .snappy, .lz4 or .deflate.");
  }
}
