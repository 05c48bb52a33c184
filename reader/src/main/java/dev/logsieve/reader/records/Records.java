package dev.logsieve.reader.records;

import dev.logsieve.reader.files.BlockStream;
import dev.logsieve.reader.files.Content;
import dev.logsieve.reader.files.Unpacker;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.RejectReason;
import dev.logsieve.reader.json.Rejection;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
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
  private @Nullable Framing framing;
  private @Nullable Head head;
  private String name = "";
  private boolean hasRecords;
  private long bytesBefore;

  /**
   * Every field that is wanted must have been asked of the scanner before the first record is read.
   */
  public Records(Unpacker contents, RecordFormat format, LineScanner scanner) {
    this.format = format;
    this.contents = contents;
    this.record = new JsonRecord(scanner, format);
  }

  /** Moves {@link #record} on, and scans it. */
  public boolean next() throws IOException {
    while (framing == null || !framing.next()) {
      bytesBefore = bytesPassed();
      framing = null;
      Content content = contents.next();
      if (content == null) {
        return false;
      }
      name = content.name();
      hasRecords = false;
      head = content.start() == 0 ? new Head(content.bytes()) : null;
      framing = format.frame(head == null ? content : content.with(head), record);
    }
    hasRecords |= record.problem() == null && !record.isBlank();
    return true;
  }

  /** It is the same object for every record. */
  public JsonRecord record() {
    return record;
  }

  /** The file or the member that has the current record. */
  public String name() {
    return name;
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
            && !rejection.detail().contains("document");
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
