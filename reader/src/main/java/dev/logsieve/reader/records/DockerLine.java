package dev.logsieve.reader.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.logsieve.reader.json.Children;
import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.json.JsonSyntax;
import dev.logsieve.reader.json.JsonText;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.RejectReason;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.json.TextBuffer;
import java.util.Arrays;

/**
 * {@code {"log":TEXT,"stream":STREAM,"time":TIME}}, as Docker's json-file driver writes it. TEXT
 * ends in a line feed unless the line is partial. It may then end inside a UTF-8 character, so it
 * is not checked here.
 */
final class DockerLine implements ContainerLine {
  private static final String LOG = "log";
  private static final byte[] OPENING = "{\"log\":\"".getBytes(UTF_8);
  private static final byte[] STDOUT = ",\"stream\":\"stdout\",\"time\":\"".getBytes(UTF_8);
  private static final byte[] STDERR = ",\"stream\":\"stderr\",\"time\":\"".getBytes(UTF_8);

  private final LineScanner scanner = new LineScanner();
  private final Field log = scanner.root().child(LOG);
  private final Field stream = scanner.root().child("stream");
  private final JsonText keys = new JsonText();
  private final TextBuffer unescaped = new TextBuffer();
  private final Slice line = new Slice();
  private final Slice text = new Slice();
  private boolean stderr;
  private boolean partial;

  @Override
  public void parse(byte[] bytes, int start, int end) throws Rejection {
    line.set(bytes, start, end);
    if (!parseUsual(bytes, start, end)) {
      parseAny(bytes, start);
    }
    byte[] printed = unescaped.terminated();
    int length = unescaped.length();
    partial = length == 0 || printed[length - 1] != '\n';
    if (!partial) {
      // A container with a terminal prints CRLF.
      length -= length > 1 && printed[length - 2] == '\r' ? 2 : 1;
    }
    text.set(printed, 0, length);
  }

  /** Docker's own spelling, in which the text is checked and unescaped in one pass. */
  private boolean parseUsual(byte[] bytes, int start, int end) {
    unescaped.clear();
    int afterLog =
        hasAt(start, OPENING)
            ? JsonText.unescape(bytes, start + OPENING.length - 1, end, unescaped)
            : -1;
    if (afterLog < 0) {
      return false;
    }
    stderr = hasAt(afterLog, STDERR);
    return (stderr || hasAt(afterLog, STDOUT))
        && JsonSyntax.skipString(bytes, afterLog + STDOUT.length - 1) == end - 1
        && bytes[end - 1] == '}';
  }

  private boolean hasAt(int position, byte[] expected) {
    return position + expected.length <= line.end()
        && Arrays.equals(
            line.bytes(), position, position + expected.length, expected, 0, expected.length);
  }

  private void parseAny(byte[] bytes, int start) throws Rejection {
    scanner.scan(bytes, start);
    if (!log.isPresent() || bytes[log.start()] != '"') {
      throw new Rejection(
          RejectReason.MISSING_PATH,
          "the line is not Docker's, since it has no text in a field log");
    }
    stderr = stream.isPresent() && line.hasAt(stream.start(), "\"stderr\"");
    unescaped.clear();
    JsonText.unescape(bytes, log.start(), log.end(), unescaped);
  }

  @Override
  public boolean beginsWith(byte first) {
    return first == '{';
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
    byte[] bytes = line.bytes();
    for (Children members = new Children(bytes, JsonSyntax.skipSpace(bytes, line.start()));
        members.next(); ) {
      String key = members.name(keys);
      if (!key.equals(LOG) && envelope.wants(key)) {
        envelope.addValue(key, bytes, members.start(), members.end());
      }
    }
  }
}
