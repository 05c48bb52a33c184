package dev.logsieve.reader.records;

import static java.util.Objects.requireNonNull;

import dev.logsieve.reader.files.Content;
import dev.logsieve.reader.json.Bytes;
import dev.logsieve.reader.json.JsonSyntax;
import dev.logsieve.reader.json.RejectReason;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import java.io.IOException;
import java.util.regex.Pattern;

/** Lines that end in an object, after any text, as syslog and Fluentd write them. */
final class PrefixedLines implements Framing {
  /** How a record goes on after a nested object. */
  private static final Pattern REST_OF_RECORD = Pattern.compile("\\s*+,\\s*+\"[^\"]*+\"\\s*+:");

  /** How a record's text ends before a nested object. */
  private static final Pattern START_OF_VALUE =
      Pattern.compile("(?:,\\s*+\"[^\"]*+\"\\s*+:|\\[|\"\\s*+:\\s*+\\[[^\\]]*,)$");

  private static final Pattern NEXT_OBJECT = Pattern.compile("\\s*+\\{\\s*+\"");

  /**
   * What may follow an object that is a part of the prefix: a break, and then a word before any
   * brace.
   */
  private static final Pattern REST_OF_PREFIX =
      Pattern.compile("[\\s\\])}>:,;.|\"'][^{\\p{L}\\p{N}]*+[\\p{L}\\p{N}]");

  /** How many bytes beside an object are matched against those patterns. */
  private static final int LOOKED_AT = 256;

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
   * Goes through the line's braces, since the prefix may have some too. Returns whether it has made
   * a record or a reject.
   */
  private boolean findObject(byte[] bytes, int lineEnd) {
    int openBraces = 0;
    boolean hasOtherObject = false;
    int position = Bytes.find(bytes, lines.start(), lineEnd, '{');
    while (position < lineEnd) {
      if (bytes[position] != '{'
          || !JsonRecord.canFollowBrace(bytes[JsonSyntax.skipSpace(bytes, position + 1)])) {
        openBraces =
            Math.max(
                0, openBraces + (bytes[position] == '{' ? 1 : bytes[position] == '}' ? -1 : 0));
        position++;
        continue;
      }
      int end = record.tryObject(bytes, position);
      if (end < 0) {
        return rejectBroken(position, lineEnd);
      }
      // A sentence may end in {}, as find -exec does.
      boolean isEmpty = end == position + 2 && position > lines.start();
      if (!isEmpty && JsonSyntax.skipSpace(bytes, end) >= lineEnd) {
        if (hasOtherObject) {
          return rejectTwo();
        }
        return (openBraces > 0 || isValue(bytes, position))
            ? rejectPart()
            : take(bytes, position, end);
      }
      if (!isEmpty) {
        String after = text.set(bytes, end, Math.min(lineEnd, end + LOOKED_AT)).toString();
        if (openBraces == 0
            && (after.startsWith("}") || REST_OF_RECORD.matcher(after).lookingAt())) {
          return rejectPart();
        }
        if (NEXT_OBJECT.matcher(after).lookingAt()) {
          return rejectTwo();
        }
        hasOtherObject |= !REST_OF_PREFIX.matcher(after).lookingAt();
      }
      position = end;
    }
    return false;
  }

  /**
   * Whether the line is the end of a record whose start is missing, as when syslog cuts one in two.
   */
  private boolean isValue(byte[] bytes, int brace) {
    text.set(bytes, Math.max(lines.start(), brace - LOOKED_AT), brace).trim();
    boolean mayBeOne =
        !text.isEmpty()
            && (bytes[text.end() - 1] == '['
                || Bytes.find(bytes, text.start(), text.end(), '"') < text.end());
    return mayBeOne && START_OF_VALUE.matcher(text.toString()).find();
  }

  private boolean rejectTwo() {
    return reject(RejectReason.MALFORMED, "two objects follow each other");
  }

  private boolean rejectPart() {
    return reject(RejectReason.MALFORMED, "an object on the line is a part of a broken one");
  }

  private boolean take(byte[] bytes, int brace, int end) {
    if (record.envelope().isWanted()) {
      text.set(bytes, lines.start(), brace).trim();
      record.envelope().addText("prefix", bytes, text.start(), text.end());
    }
    record.confirm(bytes, brace, end);
    return true;
  }

  /** Has the scanner say what is wrong with the object. */
  private boolean rejectBroken(int brace, int lineEnd) {
    record.take(text.set(lines.bytes(), brace, lineEnd), text.length());
    Rejection problem = requireNonNull(record.problem());
    return reject(problem.reason(), "in the object after the prefix, " + problem.detail());
  }

  /** The reject keeps the whole line. */
  private boolean reject(RejectReason reason, String detail) {
    record.reject(new Rejection(reason, detail), lines.raw(), lines.length());
    return true;
  }

  private void takeWithoutObject() {
    record.takeLine(lines.raw(), lines.length());
    if (record.problem() != null
        && record.problem().reason() != RejectReason.NOT_UTF8
        && !lines.isTooLong()) {
      reject(RejectReason.MALFORMED, "the line does not end in a JSON object");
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

  /** The object may be a part of the prefix. */
  @Override
  public boolean mayGoOn() {
    return lines.lacksLineFeed();
  }
}
