package dev.logsieve.pipeline.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.logsieve.reader.error.Values;
import dev.logsieve.reader.json.Bytes;
import dev.logsieve.reader.json.RejectReason;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Serializable;
import java.nio.charset.Charset;
import org.apache.commons.io.input.ReaderInputStream;

/**
 * The encoding that the user named for a list. Most write a line feed as one byte, so the file is
 * split and each line is converted. The others, such as UTF-16, are converted as a stream.
 */
public record TextEncoding(String name, boolean splittable) implements Serializable {

  private static final int REPLACEMENT = 0xfffd;

  public static TextEncoding named(String text) {
    if (!text.matches("\\w[\\w.:+-]*") || !Charset.isSupported(text)) {
      throw Values.wrong(text, "an encoding such as UTF-8, windows-1252, GBK or UTF-16");
    }
    Charset charset = Charset.forName(text);
    return new TextEncoding(charset.name(), new String(new byte[] {'\n'}, charset).equals("\n"));
  }

  /** A stream whose lines end in LF or CRLF. */
  public InputStream lines(InputStream bytes) throws IOException {
    InputStream narrow =
        splittable
            ? bytes
            : ReaderInputStream.builder()
                .setReader(new InputStreamReader(bytes, Charset.forName(name).newDecoder()))
                .setCharset(UTF_8)
                .get();
    return new LineFeeds(narrow);
  }

  /** Makes a line of that stream UTF-8 where it is valid, and says whether that moved it. */
  public boolean convert(Slice line) {
    if (isReadAsUtf8()) {
      return false;
    }
    line.set(new String(line.bytes(), line.start(), line.length(), Charset.forName(name)));
    return true;
  }

  /** A cell of a converted line, unless it was not valid in this encoding. */
  public Slice checked(Slice cell) throws Rejection {
    if (isReadAsUtf8()
        ? !Bytes.isUtf8(cell.bytes(), cell.start(), cell.end())
        : cell.toString().indexOf(REPLACEMENT) >= 0) {
      throw new Rejection(RejectReason.NOT_UTF8, "a cell that is read is not " + name);
    }
    return cell;
  }

  private boolean isReadAsUtf8() {
    return !splittable || name.equals(UTF_8.name());
  }
}
