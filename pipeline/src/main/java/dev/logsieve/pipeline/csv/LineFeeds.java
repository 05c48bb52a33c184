package dev.logsieve.pipeline.csv;

import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.BlockStream;
import dev.logsieve.reader.json.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.charset.CharacterCodingException;

/** Turns each CR that no LF follows into an LF. Offsets stay as they are, and CRLF stays whole. */
final class LineFeeds extends BlockStream {
  private final PushbackInputStream source;

  LineFeeds(InputStream source) {
    this.source = new PushbackInputStream(source);
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    try {
      int count = source.read(target, offset, length);
      int end = offset + Math.max(0, count);
      int found = Bytes.find(target, offset, end, '\r');
      while (found < end) {
        if ((found + 1 < end ? target[found + 1] : peek()) != '\n') {
          target[found] = '\n';
        }
        found = Bytes.find(target, found + 1, end, '\r');
      }
      return count;
    } catch (CharacterCodingException undecodable) {
      throw UserException.data(
          "A list file is not in the encoding that was given for it.",
          "Correct intersect.list.encoding, or save the list as UTF-8.");
    }
  }

  private int peek() throws IOException {
    int next = source.read();
    if (next >= 0) {
      source.unread(next);
    }
    return next;
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
