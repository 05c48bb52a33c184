package dev.logsieve.reader.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.logsieve.reader.json.Bytes;
import dev.logsieve.reader.json.RejectReason;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import java.util.Arrays;

/**
 * {@code TIME STREAM TAGS TEXT}, as containerd and CRI-O write it. The first tag is P for a partial
 * line, and F otherwise.
 */
final class CriLine implements ContainerLine {
  private static final byte[] STDOUT = " stdout ".getBytes(UTF_8);
  private static final byte[] STDERR = " stderr ".getBytes(UTF_8);

  private final Slice text = new Slice();
  private int timeStart;
  private int timeEnd;
  private boolean stderr;
  private boolean partial;

  @Override
  public void parse(byte[] bytes, int start, int end) throws Rejection {
    timeStart = start;
    timeEnd = Bytes.find(bytes, start, end, ' ');
    int tags = timeEnd + STDOUT.length;
    stderr = tags < end && Arrays.equals(bytes, timeEnd, tags, STDERR, 0, STDERR.length);
    if (tags >= end
        || !beginsWith(bytes[start])
        || !(stderr || Arrays.equals(bytes, timeEnd, tags, STDOUT, 0, STDOUT.length))
        || (bytes[tags] != 'P' && bytes[tags] != 'F')
        || (tags + 1 < end && bytes[tags + 1] != ' ' && bytes[tags + 1] != ':')) {
      throw new Rejection(RejectReason.MALFORMED, "the line is not CRI's TIME STREAM TAGS TEXT");
    }
    partial = bytes[tags] == 'P';
    text.set(bytes, Math.min(Bytes.find(bytes, tags, end, ' ') + 1, end), end);
  }

  @Override
  public boolean beginsWith(byte first) {
    return first >= '0' && first <= '9';
  }

  @Override
  public boolean isStderr() {
    return stderr;
  }

  @Override
  public boolean isPartial() {
    return partial;
  }

  @Override
  public Slice text() {
    return text;
  }

  @Override
  public void describe(Envelope envelope) {
    envelope.addText("time", text.bytes(), timeStart, timeEnd);
    envelope.addText("stream", text.bytes(), timeEnd + 1, timeEnd + STDOUT.length - 1);
  }
}
