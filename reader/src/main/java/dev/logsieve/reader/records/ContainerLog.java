package dev.logsieve.reader.records;

import dev.logsieve.reader.files.Content;
import dev.logsieve.reader.files.LineLimit;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.RejectReason;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.json.TextBuffer;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a container printed, with partial lines joined. Its two streams are interleaved, so each is
 * joined by itself.
 *
 * <p>A record belongs to the split that has its first part. On that part the reader looks ahead for
 * the others, and later passes over them. To tell whether its own first line of a stream is such a
 * later part, a split looks back into the file.
 */
final class ContainerLog implements Framing {
  /**
   * A part continues the one before it only if that starts at most this far back. This bounds both
   * searches.
   */
  private static final int LONGEST_GAP = 16 << 20;

  private static final int FIRST_LOOK_BACK = 64 << 10;

  // In place of the offset of a stream's last line, if that line was partial.
  private static final long COMPLETE = -1;
  private static final long UNKNOWN = -2;

  private final Content content;
  private final JsonRecord record;
  private final LineLimit span;
  private final Lines lines;
  private final ContainerLine line;
  private final ContainerLine otherLine;
  private final long[] lastPartial = {UNKNOWN, UNKNOWN};
  private final TextBuffer firstPart = new TextBuffer();
  private final TextBuffer joined = new TextBuffer();
  private final Slice text = new Slice();

  // Where the current record's last line starts and ends, and whether the bytes ended before the
  // record did.
  private long lastPart;
  private long recordEnd;
  private boolean ranOut;

  ContainerLog(Content content, Supplier<ContainerLine> format, JsonRecord record) {
    this.content = content;
    this.record = record;
    this.span = new LineLimit(record.limit().bytes() + LONGEST_GAP, record.limit().option());
    this.lines = new Lines(content, span);
    this.line = format.get();
    this.otherLine = format.get();
  }

  @Override
  public boolean next() throws IOException {
    while (lines.next()) {
      Rejection problem = parse(line, lines.raw(), lines.isTooLong());
      if (problem == null && isLaterPart()) {
        continue;
      }
      record.begin(lines.offset(), lines.offset(), lines.number());
      reach(lines.offset());
      if (problem == null) {
        takePrinted();
      } else if (!lines.isTooLong() && LineScanner.isBlank(lines.bytes(), lines.start())) {
        record.take(lines.raw(), lines.length());
      } else {
        record.reject(problem, lines.raw(), lines.length());
      }
      return true;
    }
    return false;
  }

  /** The window stands at the end of the line that starts at this offset. */
  private void reach(long lineStart) {
    lastPart = lineStart;
    recordEnd = lines.endOffset();
    ranOut = lines.lacksLineFeed();
  }

  private @Nullable Rejection parse(ContainerLine target, Slice source, boolean isTooLong) {
    if (isTooLong) {
      return record.limit().rejection();
    }
    try {
      target.parse(source.bytes(), source.start(), source.end());
      return null;
    } catch (Rejection rejection) {
      return rejection;
    }
  }

  private boolean isLaterPart() throws IOException {
    int stream = line.isStderr() ? 1 : 0;
    long before = lastPartial[stream] == UNKNOWN ? lookBack() : lastPartial[stream];
    lastPartial[stream] = line.isPartial() ? lines.offset() : COMPLETE;
    return before >= 0 && lines.offset() - before <= LONGEST_GAP;
  }

  /** Finds the last line of the current stream before the range, looking further back each time. */
  private long lookBack() throws IOException {
    long earliest = Math.max(0, lines.offset() - LONGEST_GAP);
    long found = UNKNOWN;
    for (long from = content.start(), distance = FIRST_LOOK_BACK;
        found == UNKNOWN && from > earliest;
        distance *= 16) {
      from = Math.max(earliest, content.start() - distance);
      Content before = content.before(from);
      try (InputStream opened = before.bytes()) {
        for (Lines earlier = new Lines(before, span); earlier.next(); ) {
          if (parse(otherLine, earlier.raw(), earlier.isTooLong()) == null
              && otherLine.isStderr() == line.isStderr()) {
            found = otherLine.isPartial() ? earlier.offset() : COMPLETE;
          }
        }
      }
    }
    return found;
  }

  private void takePrinted() throws IOException {
    if (record.envelope().isWanted()) {
      record.envelope().truncate(Envelope.Extent.NONE);
      line.describe(record.envelope());
    }
    if (!line.isPartial()) {
      record.setWrapper(lines.raw());
      record.takeLine(line.text(), line.text().length());
      return;
    }
    // Looking ahead may move the window's bytes.
    firstPart.clear();
    firstPart.append(lines.raw());
    record.setWrapper(firstPart.view(text));
    joined.clear();
    joined.append(line.text());
    Optional<Rejection> problem = lines.window.lookAhead(this::joinLaterParts);
    text.set(joined.terminated(), 0, joined.length());
    if (problem.isPresent()) {
      record.reject(problem.get(), text, text.length());
    } else {
      record.takeLine(text, text.length());
    }
  }

  /** Returns why the line cannot be completed, if so. */
  private Optional<Rejection> joinLaterParts() throws IOException {
    Window window = lines.window;
    boolean damaged = false;
    for (long previous = lines.offset(); window.peek() == '\n'; ) {
      window.position++;
      long start = window.offset();
      if (start - previous > LONGEST_GAP) {
        break;
      }
      window.toLineEnd();
      if (window.markedLength() > span.bytes()) {
        return Optional.of(record.limit().rejection());
      }
      reach(start);
      int length = (int) (window.offset() - start);
      text.set(
          window.bytes,
          window.position - length,
          window.position - (length > 0 && window.behind(1) == '\r' ? 1 : 0));
      if (parse(otherLine, text, false) != null) {
        damaged |= otherLine.beginsWith(window.bytes[text.start()]);
      } else if (otherLine.isStderr() == line.isStderr()) {
        previous = start;
        joined.append(otherLine.text());
        if (!otherLine.isPartial()) {
          return damaged
              ? Optional.of(
                  new Rejection(
                      RejectReason.MALFORMED,
                      "a line among its parts is damaged, and may be one of them"))
              : Optional.empty();
        }
      }
    }
    return Optional.of(new Rejection(RejectReason.MALFORMED, "a partial line that never ends"));
  }

  @Override
  public long bytesPassed() {
    return lines.bytesPassed();
  }

  @Override
  public long recordEnd() {
    return recordEnd;
  }

  @Override
  public long lastPart() {
    return lastPart;
  }

  @Override
  public boolean isUnfinished() {
    return ranOut && !record.isObject();
  }
}
