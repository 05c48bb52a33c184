package dev.logsieve.reader.records;

import static java.util.Objects.requireNonNull;

import dev.logsieve.reader.files.Content;
import dev.logsieve.reader.json.Bytes;
import dev.logsieve.reader.json.JsonSyntax;
import dev.logsieve.reader.json.RejectReason;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import java.io.IOException;
import org.apache.commons.lang3.StringUtils;

/** Lines that end in an object, after any text, as syslog and Fluentd write them. */
final class PrefixedLines implements Framing {
  private final Lines lines;
  private final JsonRecord record;
  private final Slice text = new Slice();

  PrefixedLines(Content content, JsonRecord record) {
    this.lines = new Lines(content, record.limit());
    this.record = record;
  }

  @Override
  public boolean next() throws IOException {
    if (!lines.next()) {
      return false;
    }
    record.begin(lines.offset(), lines.offset(), lines.number());
    record.envelope().truncate(Envelope.Extent.NONE);
    if (lines.isTooLong() || !findObject(lines.bytes(), lines.end())) {
      takeWithoutObject();
    }
    return true;
  }

  /**
   * Tries each brace in turn, since the prefix may have some too. The search goes on from where an
   * attempt ended, so that an object nested in a broken record is not taken for the record.
   */
  private boolean findObject(byte[] bytes, int lineEnd) {
    int broken = -1;
    for (int brace = Bytes.find(bytes, lines.start(), lineEnd, '{'); brace < lineEnd; ) {
      int end = record.tryObject(bytes, brace);
      // A sentence may end in {}, as find -exec does.
      boolean isRecord = end >= 0 && (brace == lines.start() || end > brace + 2);
      if (isRecord
          && JsonSyntax.skipSpace(bytes, end) >= lineEnd
          && !(broken >= 0 && isValue(bytes, brace))) {
        if (record.envelope().isWanted()) {
          text.set(bytes, lines.start(), brace).trim();
          record.envelope().addText("prefix", bytes, text.start(), text.end());
        }
        record.confirm(bytes, brace, end);
        return true;
      }
      if ((end < 0 || bytes[end] == '{')
          && broken < 0
          && bytes[JsonSyntax.skipSpace(bytes, brace + 1)] == '"') {
        broken = brace;
      }
      int reached = end >= 0 ? end : Math.min(~end, lineEnd);
      brace = Bytes.find(bytes, Math.max(reached, brace + 1), lineEnd, '{');
    }
    if (broken >= 0) {
      // This finds what is wrong with the object. The reject then keeps the whole line.
      record.take(text.set(bytes, broken, lineEnd), text.length());
      Rejection problem = requireNonNull(record.problem());
      record.reject(
          new Rejection(problem.reason(), "in the object after the prefix, " + problem.detail()),
          lines.raw(),
          lines.length());
    }
    return broken >= 0;
  }

  /**
   * Whether a brace goes on from JSON before it: after a key, in an array, or glued to another
   * object.
   */
  private boolean isValue(byte[] bytes, int brace) {
    String before = text.set(bytes, Math.max(lines.start(), brace - 4), brace).trim().toString();
    return StringUtils.endsWithAny(before, "\":", ",", "[", "}");
  }

  private void takeWithoutObject() {
    record.takeLine(lines.raw(), lines.length());
    if (record.problem() != null
        && record.problem().reason() != RejectReason.NOT_UTF8
        && !lines.isTooLong()) {
      record.reject(
          new Rejection(RejectReason.MALFORMED, "the line does not end in a JSON object"),
          lines.raw(),
          lines.length());
    }
  }

  @Override
  public long bytesPassed() {
    return lines.bytesPassed();
  }

  @Override
  public long recordEnd() {
    return lines.endOffset();
  }

  @Override
  public long lastPart() {
    return record.offset();
  }

  @Override
  public boolean isUnfinished() {
    return lines.lacksLineFeed() && !record.isObject();
  }
}
