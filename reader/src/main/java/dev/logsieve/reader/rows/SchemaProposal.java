package dev.logsieve.reader.rows;

import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.InputFile;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.files.Unpacker;
import dev.logsieve.reader.json.Bytes;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.reader.records.FormHint;
import dev.logsieve.reader.records.JsonRecord;
import dev.logsieve.reader.records.RecordForm;
import dev.logsieve.reader.records.RecordFormat;
import dev.logsieve.reader.records.Records;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** Proposes a schema from a bounded sample, spread over the files and over each large file. */
public final class SchemaProposal {
  private static final int MOST_FILES = 16;
  private static final int PLACES_PER_FILE = 4;
  private static final long SAMPLE_BYTES = 16L << 20;

  private final Storage storage;
  private final RecordFormat format;
  private final InferredType records;
  private final LineScanner scanner = new LineScanner();
  private String firstProblem = "";

  private SchemaProposal(Storage storage, TimeFormat times, RecordFormat format) {
    this.storage = storage;
    this.format = format;
    this.records = new InferredType("", 0, times.parser());
  }

  /** {@code ddl} takes every record of the sample. {@code notes} are sentences for the user. */
  public record Proposed(String ddl, List<String> notes) {}

  public static Proposed of(
      Storage storage, FileListing listing, TimeFormat times, RecordFormat format)
      throws IOException {
    SchemaProposal proposal = new SchemaProposal(storage, times, format);
    List<InputFile> files = spread(listing.files(), MOST_FILES);
    for (InputFile file : files) {
      proposal.sample(file, SAMPLE_BYTES / files.size());
    }
    if (!proposal.records.hasMembers()) {
      throw UserException.data(
          "Found no record with a field in " + listing.roots() + "." + proposal.firstProblem,
          "Check the path, and that " + format.formOption() + " says where the records are.");
    }
    String hint =
        format.form() == RecordForm.Named.LINES ? FormHint.of(storage, files, format) : "";
    return new Proposed(proposal.records.columns(" "), hint.isEmpty() ? List.of() : List.of(hint));
  }

  /** At most so many files that are not empty, evenly from the first to the last. */
  public static List<InputFile> spread(List<InputFile> all, int most) {
    List<InputFile> files = all.stream().filter(file -> file.length() > 0).toList();
    int count = Math.min(most, files.size());
    return IntStream.range(0, count)
        .mapToObj(
            index -> files.get((int) ((long) index * (files.size() - 1) / Math.max(1, count - 1))))
        .toList();
  }

  private void sample(InputFile file, long bytes) throws IOException {
    if (file.length() <= bytes || Unpacker.isPacked(storage, file)) {
      read(file, 0, bytes);
      return;
    }
    long share = bytes / PLACES_PER_FILE;
    for (int place = 0; place < PLACES_PER_FILE; place++) {
      long start = (file.length() - share) / (PLACES_PER_FILE - 1) * place;
      read(file, start, start + share);
    }
  }

  private void read(InputFile file, long start, long end) throws IOException {
    try (Unpacker contents =
        new Unpacker(
            storage, new Split(0, 0, file.path(), file.length(), start, end, end - start))) {
      Records source = new Records(contents, format, scanner);
      while (source.next() && source.bytesPassed() < end - start) {
        observe(source);
      }
    }
  }

  private void observe(Records source) {
    JsonRecord record = source.record();
    Rejection problem = record.problem();
    if (problem == null && !record.isBlank()) {
      records.observe(
          record.bytes(),
          Bytes.find(record.bytes(), record.start(), record.end(), '{'),
          record.end());
    } else if (problem != null && firstProblem.isEmpty()) {
      firstProblem =
          ("\n" + source.name() + ": " + problem.detail() + ". " + source.cause(problem))
              .stripTrailing();
    }
  }
}
