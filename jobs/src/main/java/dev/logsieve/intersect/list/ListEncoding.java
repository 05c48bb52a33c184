package dev.logsieve.intersect.list;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.logsieve.pipeline.json.Bytes;
import dev.logsieve.pipeline.json.RejectReason;
import dev.logsieve.pipeline.json.Rejection;
import dev.logsieve.pipeline.json.Slice;
import dev.logsieve.pipeline.settings.Values;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import org.apache.commons.io.input.ReaderInputStream;

/**
 * The encoding that the user named for a list. Most write a line feed as one byte, so the file is
 * split and each line is converted. The others, such as UTF-16, are converted as a stream.
 */
public record ListEncoding(String name, boolean splittable) implements Serializable {
  static final ListEncoding DEFAULT = new ListEncoding(UTF_8.name(), true);

  static ListEncoding named(String text) {
    if (!text.matches("\\w[\\w.:+-]*") || !Charset.isSupported(text)) {
      throw Values.wrong(text, "an encoding such as UTF-8, windows-1252, GBK or UTF-16");
    }
    Charset charset = Charset.forName(text);
    return new ListEncoding(charset.name(), new String(new byte[] {'\n'}, charset).equals("\n"));
  }

  /** A stream whose lines end in LF or CRLF. */
  InputStream lines(InputStream bytes) throws IOException {
    InputStream narrow =
        splittable
            ? bytes
            : ReaderInputStream.builder()
                .setReader(new InputStreamReader(bytes, Charset.forName(name).newDecoder()))
                .setCharset(UTF_8)
                .get();
    return new LineFeeds(narrow);
  }

  /** Makes a line of that stream UTF-8, and says whether that moved it. */
  boolean convert(Slice line) throws Rejection {
    if (!splittable || equals(DEFAULT)) {
      if (!Bytes.isUtf8(line.bytes(), line.start(), line.end())) {
        throw invalid();
      }
      return false;
    }
    try {
      ByteBuffer encoded = ByteBuffer.wrap(line.bytes(), line.start(), line.length());
      line.set(Charset.forName(name).newDecoder().decode(encoded).toString());
      return true;
    } catch (CharacterCodingException undecodable) {
      throw invalid();
    }
  }

  private Rejection invalid() {
    return new Rejection(RejectReason.NOT_UTF8, "the row is not " + name);
  }
}
