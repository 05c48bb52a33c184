package dev.logsieve.reader.records;

import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.BlockStream;
import dev.logsieve.reader.files.Content;
import dev.logsieve.reader.files.Fingerprint;
import dev.logsieve.reader.files.LineLimit;
import dev.logsieve.reader.files.Progress;
import dev.logsieve.reader.files.Unpacker;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.RejectReason;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The records of one split, through all the members of an archive. Everything that reads JSON goes
 * through this.
 */
public final class Records {
  private final Unpacker contents;
  private final RecordFormat format;
  private final JsonRecord record;
  private final List<Reached> reached = new ArrayList<>();
  private @Nullable Framing framing;
  private @Nullable Resumption resumption;
  private int contentCount;
  private @Nullable Head head;

  private boolean hasRecords;
  private long bytesBefore;

  /**
   * Every field that is wanted must have been asked of the scanner before the first record is read.
   */
  public Records(Unpacker contents, RecordFormat format, LineScanner scanner) {
    this.format = format;
    this.contents = contents;
    this.record = new JsonRecord(scanner, format, contents::reread);
  }

  /** For a sample, which makes no record wait for the end of its envelope. */
  public static Records sampled(Unpacker contents, RecordFormat format, LineScanner scanner) {
    Records records = new Records(contents, format.sampled(), scanner);
    records.record.envelope().neverWait();
    return records;
  }

  /** Moves {@link #record} on, and scans it. */
  public boolean next() throws IOException {
    do {
      while (framing == null || !framing.next()) {
        if (!nextContent()) {
          return false;
        }
      }
    } while (resumption != null
        && !resumption.takes(record, framing, contents.isWholeAndCompressed()));
    hasRecords |= record.problem() == null && !record.isBlank();
    return true;
  }

  private boolean nextContent() throws IOException {
    bytesBefore = bytesPassed();
    framing = null;
    if (resumption != null) {
      reached.add(resumption.finish(contents.wasCut()));
      resumption = null;
    }
    Content content = contents.next();
    if (content == null) {
      return false;
    }
    int index = contentCount++;
    String source = "";
    if (contents.split().isIncremental()) {
      List<Progress> progress = contents.split().progress();
      if (index >= progress.size()) {
        throw UserException.environment(
            content.name() + " is new since the run began.", "Run again.");
      }
      if (progress.get(index).equals(Progress.ALL)) {
        return true;
      }
      resumption = new Resumption(index, progress.get(index), format.form(), content);
      source = progress.get(index).source();
      content = resumption.content();
    }
    record.enter(content.name(), source);
    hasRecords = false;
    head = content.start() == 0 ? new Head(content.bytes()) : null;
    framing = format.frame(head == null ? content : content.with(head), record);
    return true;
  }

  /** In an incremental load, how far it got in each content that it has finished. */
  public List<Reached> reached() {
    return reached;
  }

  /**
   * The hashes of the first two records in some bytes.
   *
   * @param first of the first record, whole or not, or 0 if there is none. Tables store it, so its
   *     meaning must never change.
   * @param second of the second record, or 0 unless that is whole
   * @param secondEnd the offset after the second record
   */
  public record Opening(long first, long second, long secondEnd) {}

  public static Opening opening(byte[] start, RecordForm form) throws IOException {
    // What a container printed may be complete only later, so its lines stand for the records.
    RecordFormat format =
        new RecordFormat(
            form instanceof RecordForm.JsonPath ? form : RecordForm.Named.LINES,
            null,
            new LineLimit(start.length + 1, ""),
            "",
            "");
    JsonRecord record =
        new JsonRecord(new LineScanner(), format, (level, offset) -> InputStream.nullInputStream());
    long first = 0;
    for (Framing records = format.frame(Content.whole("", new ByteArrayInputStream(start)), record);
        records.next(); ) {
      if (!record.isBlank()) {
        Slice text = record.raw().trim();
        long hash = Fingerprint.hash(text.bytes(), text.start(), text.length());
        if (first != 0) {
          return new Opening(first, records.isUnfinished() ? 0 : hash, records.recordEnd());
        }
        first = hash;
      }
    }
    return new Opening(first, 0, 0);
  }

  /** Returns the same object for every record. */
  public JsonRecord record() {
    return record;
  }

  /**
   * How many uncompressed bytes of the split lie before the current record, or in all at the end.
   */
  public long bytesPassed() {
    return bytesBefore + (framing == null ? 0 : framing.bytesPassed());
  }

  /** As {@link Unpacker#skipped}. */
  public List<String> skipped() {
    return contents.skipped();
  }

  /** The likely cause of the current record's rejection and its remedy, or an empty text. */
  public String cause(Rejection rejection) {
    if (format.isSampled() && rejection.reason() == RejectReason.WRONG_TYPE) {
      return "To give a field another type than auto has chosen, use --schema-hints.";
    }
    // A file that has had records in this form does not need another.
    String cause =
        UsualCauses.ofJson(
            record.raw(),
            rejection.reason(),
            () -> head == null || hasRecords ? "" : FormHint.of(head.kept.toByteArray(), format));
    boolean isText =
        rejection.reason() == RejectReason.MALFORMED
            && format.textField() == null
            && JsonRecord.isPlainText(record.raw())
            && rejection.fault() != Rejection.Fault.DOCUMENT;
    return cause.isEmpty() && isText
        ? "To keep lines of plain text as records, use " + format.textOption() + " message."
        : cause;
  }

  /** Keeps the first bytes of a stream as they go by. */
  private static final class Head extends BlockStream {
    private final InputStream source;
    private final ByteArrayOutputStream kept = new ByteArrayOutputStream();

    Head(InputStream source) {
      this.source = source;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      int count = source.read(target, offset, length);
      kept.write(target, offset, Math.max(0, Math.min(count, FormHint.SAMPLE_BYTES - kept.size())));
      return count;
    }
  }
}
