package dev.logsieve.pipeline.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HexFormat;

/**
 * Writes each control character of UTF-8 text as JSON's escape for it, so that no text from the
 * data can command a terminal. Line feeds and tabs do no harm, and stay.
 */
public final class EscapedOutput extends FilterOutputStream {
  /** The first of the two bytes of a control character from U+0080 on. */
  private static final byte LEAD = (byte) 0xc2;

  /** Whether the last byte was a {@link #LEAD}, which waits for the byte after it. */
  private boolean holdsLead;

  public EscapedOutput(OutputStream target) {
    super(target);
  }

  @Override
  public void write(int single) throws IOException {
    write(new byte[] {(byte) single}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int start, int length) throws IOException {
    int written = start;
    for (int position = start; position < start + length; position++) {
      byte next = bytes[position];
      boolean isControl =
          next < 0
              ? holdsLead && next < (byte) 0xa0
              : (next < ' ' && next != '\n' && next != '\t') || next == 0x7f;
      if (holdsLead && !(isControl && next < 0)) {
        out.write(LEAD);
      }
      holdsLead = next == LEAD;
      if (isControl || holdsLead) {
        out.write(bytes, written, position - written);
        written = position + 1;
      }
      if (isControl) {
        out.write(("\\u00" + HexFormat.of().toHexDigits(next)).getBytes(UTF_8));
      }
    }
    out.write(bytes, written, start + length - written);
  }
}
