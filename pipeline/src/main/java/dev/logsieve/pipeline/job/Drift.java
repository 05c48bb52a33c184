package dev.logsieve.pipeline.job;

import dev.logsieve.pipeline.expression.NamedTerm;
import dev.logsieve.pipeline.scan.TypeSettings;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.rows.FieldCheck;
import dev.logsieve.reader.rows.Rescue;
import dev.logsieve.reader.scan.Counts;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * How the data differs from the schema.
 *
 * @param fieldsNotInSchema for a job that reads only some columns, this has no field that is nested
 *     in the others
 * @param rescuedRecords those with anything in _rescued
 * @param fieldsThatDidNotFit the declared fields that had a value rescued
 */
public record Drift(
    Set<String> fieldsNotInSchema, long rescuedRecords, Set<String> fieldsThatDidNotFit)
    implements JobStatistics {
  public static Drift of(TypeSettings types, Counts counts, FieldCheck fields) {
    Set<String> misfits = new TreeSet<>();
    counts.tallies().keySet().stream()
        .filter(name -> name.startsWith(Rescue.MISFITS))
        .forEach(name -> misfits.add(name.substring(Rescue.MISFITS.length())));

    return new Drift(
        fields.unreadBy(types.projection(NamedTerm.allOf(types.schema()))),
        counts.tally(Rescue.RECORDS),
        misfits);
  }

  @Override
  public List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (rescuedRecords > 0) {
      notes.add(
          Messages.count(rescuedRecords, "record")
              + " had values rescued into "
              + Rescue.COLUMN
              + ".");
    }
    if (!fieldsNotInSchema.isEmpty()) {
      notes.add(
          "Fields in the data that the schema lacks: " + Messages.some(fieldsNotInSchema, 30));
    }
    if (!fieldsThatDidNotFit.isEmpty()) {
      notes.add(
          "Fields with values that do not fit their type: "
              + Messages.some(fieldsThatDidNotFit, 30));
    }
    return notes;
  }
}
