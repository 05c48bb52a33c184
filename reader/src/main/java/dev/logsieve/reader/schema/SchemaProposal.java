package dev.logsieve.reader.schema;

import static java.util.stream.Collectors.joining;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.InputFile;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.reader.records.FormHint;
import dev.logsieve.reader.records.RecordForm;
import dev.logsieve.reader.records.RecordFormat;
import dev.logsieve.reader.rows.Rescue;
import dev.logsieve.reader.rows.Schemas;
import dev.logsieve.reader.rows.SourceColumn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/**
 * A schema that takes every record of a bounded sample.
 *
 * @param schema it has no field if the sample had no record
 * @param withoutNulls the schema without the fields that were only null, whose type is not known
 *     yet
 * @param extent a sentence on how much was read
 * @param notes sentences on what the user may want to change
 */
public record SchemaProposal(
    StructType schema, StructType withoutNulls, String extent, List<String> notes) {
  public static final SchemaProposal NONE =
      new SchemaProposal(new StructType(), new StructType(), "", List.of());
  public static final int MOST_LEAVES = 2000;

  private static final long SAMPLE_BYTES = 256L << 20;

  public static SchemaProposal of(
      Storage storage, List<InputFile> files, TimeFormat times, RecordFormat format)
      throws IOException {
    return of(
        Sample.of(storage, files, format, times, SAMPLE_BYTES), storage, files, times, format);
  }

  /**
   * For an incremental load. A file that it will hold back must choose no column's type, so the
   * files that are over the limit by themselves are left out, unless all are.
   *
   * @param allowedRejects gives the most rejects among so many records
   */
  public static SchemaProposal ofGoodFiles(
      Storage storage,
      List<InputFile> files,
      TimeFormat times,
      RecordFormat format,
      LongUnaryOperator allowedRejects)
      throws IOException {
    Sample all = Sample.of(storage, files, format, times, SAMPLE_BYTES);
    long allowed =
        Math.min(Integer.MAX_VALUE - 1, allowedRejects.applyAsLong(all.records + all.badRecords));
    List<InputFile> good =
        files.stream().filter(file -> all.badFiles.getOrDefault(file, 0L) <= allowed).toList();
    return good.isEmpty() || good.size() == files.size()
        ? of(all, storage, files, times, format)
        : of(storage, good, times, format);
  }

  private static SchemaProposal of(
      Sample sample, Storage storage, List<InputFile> files, TimeFormat times, RecordFormat format)
      throws IOException {
    InferredType fields = sample.fields;
    fields.shrinkTo(MOST_LEAVES);
    StructType schema = columns(fields.type(true));
    List<String> notes = new ArrayList<>();
    if (schema.isEmpty() && sample.badRecords > 0) {
      notes.add(sample.firstProblem);
    } else if (format.form() == RecordForm.Named.LINES) {
      notes.add(FormHint.of(storage, files, format));
    }
    List<String> foreign = fields.foreignTimes("").toList();
    if (!foreign.isEmpty()) {
      notes.add(
          "These fields are STRING only because their times have a zone's abbreviation: "
              + Messages.some(foreign, 10)
              + ". Set "
              + times.zoneOption()
              + " to the zone that is meant.");
    }
    if (fields.hasTooManyKeys() || !fields.leftOut().isEmpty()) {
      notes.add(
          "The schema leaves out "
              + (fields.hasTooManyKeys()
                  ? "all but the first " + Messages.number(MOST_LEAVES) + " fields"
                  : Messages.some(fields.leftOut(), 10))
              + ". A column needs a name with no control character, and a type that takes all its"
              + " values. With --schema auto, "
              + Rescue.COLUMN
              + " keeps the rest.");
    }
    notes.remove("");
    String extent =
        "Read "
            + (sample.isWhole ? "all " : "a sample of ")
            + Messages.size(sample.bytes)
            + " of the input: "
            + Messages.count(sample.records, "record")
            + (sample.badRecords == 0
                ? "."
                : ", and "
                    + Messages.number(sample.badRecords)
                    + " that a job would reject. The first is in "
                    + sample.firstProblem);
    return new SchemaProposal(schema, columns(fields.type(false)), extent, notes);
  }

  /**
   * A record's own field gets no column, and is rescued, if it would be taken for _rescued or
   * _source.
   */
  private static StructType columns(DataType record) {
    return record instanceof StructType fields
        ? Schemas.without(
            fields, name -> name.equals(Rescue.COLUMN) || SourceColumn.is(name, fields))
        : new StructType();
  }

  /** Throws if the sample had no record with a field. {@code roots} names the input. */
  public SchemaProposal notEmpty(String roots) {
    if (schema.isEmpty()) {
      throw UserException.data(
          "Found no record with a field in " + roots + "." + describeNotes(),
          "Check the path, and the form of its records.");
    }
    return this;
  }

  public SchemaProposal withNotes(Predicate<String> kept) {
    return new SchemaProposal(schema, withoutNulls, extent, notes.stream().filter(kept).toList());
  }

  /** Each after a line break. */
  public String describeNotes() {
    return notes.stream().map(note -> "\n" + note).collect(joining());
  }

  public String ddl() {
    return Schemas.ddl(schema);
  }
}
