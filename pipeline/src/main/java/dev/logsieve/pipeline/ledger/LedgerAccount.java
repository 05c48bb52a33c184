package dev.logsieve.pipeline.ledger;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.json.Bytes;
import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.records.Reached;
import dev.logsieve.reader.scan.Accounting;
import dev.logsieve.reader.scan.Reject;
import dev.logsieve.reader.scan.SplitAccount;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * A job's account of one split: rejects go to a file, and counts to the {@link Ledger}. Bad data
 * does not fail the task, as Spark would only try it again; the ledger carries it to the driver.
 */
public final class LedgerAccount extends SplitAccount {
  private static final JsonFactory JSON = new JsonFactory();

  private final Opener scan;
  private final Storage storage;
  private final Observations observations = new Observations();
  private List<Reached> reached = List.of();
  private @Nullable UserException failure;
  private @Nullable Path rejectFile;

  private @Nullable JsonGenerator rejects;

  /**
   * Opens the accounts of one scan.
   *
   * @param source "input" or "list", with which the names of its files start
   */
  public record Opener(
      Ledger ledger, String source, Path workFolder, long rejectCeiling, boolean keepsText)
      implements Accounting {
    @Override
    public LedgerAccount open(Split split, Storage storage, Consumer<InternalRow> rows) {
      return new LedgerAccount(this, split, storage);
    }
  }

  private LedgerAccount(Opener scan, Split split, Storage storage) {
    super(split);
    this.scan = scan;
    this.storage = storage;
  }

  @Override
  public boolean keepsText() {
    return scan.keepsText;
  }

  @Override
  protected void setAside(Reject reject) throws IOException {
    if (observations.wantsBadLines(split().index())) {
      observations.badLine(
          new BadLine(split().index(), rejected(), reject.describe(), reject.cause().get()));
    }

    JsonGenerator json = rejects(Storage.child(scan.workFolder, "rejects"));
    json.writeStartObject();
    json.writeStringField("file", reject.file());
    json.writeNumberField("offset", reject.offset());
    if (!source().isEmpty()) {
      json.writeStringField("source_id", source());
    }
    json.writeStringField("reason", reject.rejection().reason().label());
    json.writeStringField("detail", reject.rejection().detail());
    if (keepsText()) {
      writeText(reject.raw(), json);
    }
    json.writeEndObject();
    json.writeRaw('\n');
  }

  private static void writeText(Slice raw, JsonGenerator json) throws IOException {
    if (Bytes.isUtf8(raw.bytes(), raw.start(), raw.end())) {
      json.writeFieldName("raw");
      json.writeUTF8String(raw.bytes(), raw.start(), raw.length());
    } else {
      json.writeFieldName("raw_base64");
      json.writeBinary(raw.bytes(), raw.start(), raw.length());
    }
  }

  private JsonGenerator rejects(Path folder) throws IOException {
    if (rejects == null) {
      // Each attempt has a file of its own; the ledger says which one counts.
      Path path =
          Storage.child(
              folder,
              String.format(
                  Locale.ROOT,
                  "%s-%06d-%s.jsonl",
                  scan.source,
                  split().index(),
                  UUID.randomUUID()));
      OutputStream stream = storage.fileSystem(path).create(path);
      rejects = JSON.createGenerator(stream).setRootValueSeparator(null);
      rejectFile = path;
    }
    return rejects;
  }

  @Override
  public void skipMember(String name) {
    observations.skipped(name);
  }

  @Override
  public void reach(List<Reached> contents) {
    reached = List.copyOf(contents);
  }

  List<Reached> reached() {
    return reached;
  }

  @Override
  public void sawFields(Field root) throws IOException {
    observations.fieldLogs(
        FieldLog.in(Storage.child(scan.workFolder, "fields")).add(root, storage));
  }

  @Override
  protected void fail(UserException problem) {
    failure = problem;
  }

  /** Why the file is unusable whatever the reject limit, as when it is truncated. */
  @Nullable UserException failure() {
    return failure;
  }

  @Override
  public void report() {
    scan.ledger.add(this);
  }

  Observations observations() {
    return observations;
  }

  @Nullable Path rejectFile() {
    return rejectFile;
  }

  @Override
  public void close() throws IOException {
    if (rejects != null) {
      rejects.close();
    }
  }
}
