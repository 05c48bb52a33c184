package dev.logsieve.reader.records;

import dev.logsieve.reader.files.Content;
import dev.logsieve.reader.files.LineLimit;
import dev.logsieve.reader.files.Unpacker;
import dev.logsieve.reader.json.LineScanner;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The records of one split, through all the members of an archive. Everything that reads JSON goes
 * through this.
 */
public final class Records {
  private final Unpacker contents;
  private final JsonRecord record;
  private @Nullable Framing framing;
  private String name = "";
  private long bytesBefore;

  /**
   * Every field that is wanted must have been asked of the scanner before the first record is read.
   */
  public Records(Unpacker contents, LineLimit limit, LineScanner scanner) {
    this.contents = contents;
    this.record = new JsonRecord(scanner, limit);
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
      framing = new JsonLines(content, record);
    }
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
}
