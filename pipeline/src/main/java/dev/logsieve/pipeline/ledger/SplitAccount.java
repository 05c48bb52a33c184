package dev.logsieve.pipeline.ledger;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.logsieve.pipeline.error.Words;
import dev.logsieve.pipeline.input.ByteSample;
import dev.logsieve.pipeline.input.Split;
import dev.logsieve.pipeline.json.Bytes;
import dev.logsieve.pipeline.json.Rejection;
import dev.logsieve.pipeline.json.Slice;
import dev.logsieve.pipeline.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Counts the lines of one split as one task attempt reads it, and writes down its rejects. */
public final class SplitAccount implements Closeable {
  private static final JsonFactory JSON = new JsonFactory();

  private final Split split;
  private final String file;
  private final Storage storage;
  private final Path rejectFolder;
  private final Map<String, Long> tallies = new TreeMap<>();
  private final Observations observations = new Observations();

  private long lines;
  private ByteSample rejectedBytes = ByteSample.EMPTY;
  private long accepted;
  private long rejected;
  private long blank;
  private @Nullable Path rejectFile;
  private @Nullable JsonGenerator rejects;

  public SplitAccount(Split split, Storage storage, Path rejectFolder) {
    this.split = split;
    this.file = Storage.display(split.path());
    this.storage = storage;
    this.rejectFolder = rejectFolder;
  }

  /** A line begins. It must end in {@link #accept}, {@link #blank} or {@link #reject}. */
  public void line() {
    lines++;
  }

  public void accept() {
    accepted++;
  }

  public void blank() {
    blank++;
  }

  /**
   * Sets a line aside.
   *
   * @param number the line's number in its file, or 0 if that is not known
   * @param cause gives the likely cause or an empty text; it is asked for the first few only
   */
  public void reject(
      long offset, long number, Rejection rejection, Slice raw, Supplier<String> cause)
      throws IOException {
    rejected++;
    String reason = rejection.reason().label();
    tally(reason, 1);
    rejectedBytes = rejectedBytes.with(raw);
    if (observations.wantsBadLines()) {
      String place = file + (number > 0 ? ":" + number : " at byte " + offset);
      String text = place + ": " + reason + ": " + Words.printable(rejection.detail());
      observations.badLine(new BadLine(split.index(), offset, text, cause.get()));
    }
    JsonGenerator json = rejects();
    json.writeStartObject();
    json.writeStringField("file", file);
    json.writeNumberField("offset", offset);
    json.writeStringField("reason", reason);
    json.writeStringField("detail", rejection.detail());
    if (Bytes.isUtf8(raw.bytes(), raw.start(), raw.end())) {
      json.writeFieldName("raw");
      json.writeUTF8String(raw.bytes(), raw.start(), raw.length());
    } else {
      json.writeFieldName("raw_base64");
      json.writeBinary(raw.bytes(), raw.start(), raw.length());
    }
    json.writeEndObject();
    json.writeRaw('\n');
  }

  private JsonGenerator rejects() throws IOException {
    if (rejects == null) {
      // Each attempt has a file of its own; the ledger says which one counts.
      Path path = Storage.child(rejectFolder, split.index() + "-" + UUID.randomUUID() + ".jsonl");
      OutputStream stream = storage.fileSystem(path).create(path);
      rejects = JSON.createGenerator(stream).setRootValueSeparator(null);
      rejectFile = path;
    }
    return rejects;
  }

  public void tally(String name, long count) {
    if (count > 0) {
      tallies.merge(name, count, Long::sum);
    }
  }

  public Observations observations() {
    return observations;
  }

  public long rejected() {
    return rejected;
  }

  Split split() {
    return split;
  }

  Counts counts() {
    // A fatal problem can strike in the middle of a line, and then no count is published.
    long begun = observations.fatal().isPresent() ? accepted + rejected + blank : lines;
    return new Counts(split.bytes(), begun, accepted, rejected, blank, Map.copyOf(tallies));
  }

  ByteSample rejectedBytes() {
    return rejectedBytes;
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
