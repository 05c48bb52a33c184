package dev.logsieve.reader.source;

import dev.logsieve.reader.files.InputFile;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.files.Unpacker;
import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.records.FormHint;
import dev.logsieve.reader.records.JsonRecord;
import dev.logsieve.reader.records.RecordFormat;
import dev.logsieve.reader.records.Records;
import dev.logsieve.reader.rows.FieldCheck;
import dev.logsieve.reader.rows.Projection;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.spark.sql.types.StructType;

/**
 * Reads the start of a few files at planning. A task cannot tell a misspelt column from one that
 * its own lines lack, and would give nulls.
 */
final class FieldSample {
  private static final int MOST_FILES = 4;
  private static final int BYTES_PER_FILE = 256 << 10;

  private FieldSample() {}

  /**
   * Refuses a column that the sample has only in another letter case, or only as a folder. Also
   * refuses a sample that has none of the declared columns, and seems to be in another form.
   */
  static void check(
      Storage storage,
      List<InputFile> files,
      Projection projection,
      StructType declared,
      RecordFormat format)
      throws IOException {
    List<InputFile> sampled = InputFile.spread(files, MOST_FILES);
    if (sampled.isEmpty() || projection.fields().isEmpty()) {
      return;
    }
    LineScanner scanner = new LineScanner();
    Projection.Reader reader = projection.bind(scanner, Split.whole(sampled.get(0)), row -> {});
    for (InputFile file : sampled) {
      try (Unpacker contents = new Unpacker(storage, Split.whole(file))) {
        Records records = new Records(contents, format, scanner);
        JsonRecord record = records.record();
        while (records.next() && records.bytesPassed() < BYTES_PER_FILE) {
          try {
            if (record.problem() == null && !record.isBlank()) {
              // Only reading an array shows the fields of its elements.
              reader.read(record);
            }
          } catch (Rejection forTheScanToReport) {
            // It says nothing of the fields.
          }
        }
      }
    }
    Set<String> seen = new TreeSet<>(scanner.root().seenPaths());
    if (seen.isEmpty()) {
      return;
    }
    Supplier<String> hint = () -> Uncheck.get(() -> FormHint.of(storage, sampled, format));
    FieldCheck fields =
        new FieldCheck(
            projection,
            new FieldCheck.Seen(seen, files, "", hint),
            "the option " + ReadOptions.FOLDER_COLUMNS);
    fields.checkNames();
    if (Stream.of(declared.fieldNames()).noneMatch(name -> seen.contains(Field.join("", name)))
        && !hint.get().isEmpty()) {
      throw fields.failure("The first records have no field of the schema.");
    }
  }
}
