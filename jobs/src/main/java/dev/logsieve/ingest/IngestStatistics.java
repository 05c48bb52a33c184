package dev.logsieve.ingest;

import static dev.logsieve.ingest.IngestProjection.droppedBy;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.logsieve.pipeline.job.Drift;
import dev.logsieve.pipeline.job.JobStatistics;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.json.DroppedFields;
import dev.logsieve.reader.rows.FieldCheck;
import dev.logsieve.reader.rows.FieldPath;
import dev.logsieve.reader.rows.Redaction;
import dev.logsieve.reader.rows.Rescue;
import dev.logsieve.reader.scan.Counts;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/**
 * What an ingest left out, and how its data differs from the schema.
 *
 * @param excluded the number of records by rule. Each record counts for the first rule that is true
 *     of it.
 * @param droppedFieldsNotFound the dropped fields that no record had
 * @param spellingsNotRead the dropped fields that a rule reads only in another spelling
 */
record IngestStatistics(
    @JsonUnwrapped Drift drift,
    Map<String, Long> excluded,
    List<String> droppedFieldsNotFound,
    List<String> spellingsNotRead)
    implements JobStatistics {

  static IngestStatistics of(ShapedJob shaped, Counts counts, FieldCheck fields) {
    Map<String, Long> excluded = new TreeMap<>();
    shaped.job().shape().rules().stream()
        .filter(rule -> rule.kind() == Rule.Kind.EXCLUDE)
        .forEach(rule -> excluded.put(rule.name(), counts.tally(Counts.EXCLUDED + rule.name())));

    DroppedFields dropped = shaped.dropped();
    Drift drift = Drift.of(shaped.declared(), counts, fields);
    Set<String> lacking = new TreeSet<>(drift.fieldsNotInSchema());
    Set<String> inputs =
        shaped.inputs().stream().map(input -> input.field().toString()).collect(Collectors.toSet());
    List<String> otherSpellings =
        fields.seen().stream()
            .filter(
                path ->
                    !inputs.contains(path)
                        && inputs.stream()
                            .anyMatch(
                                input ->
                                    input.replace("`", "").equalsIgnoreCase(path.replace("`", "")))
                        && !droppedBy(dropped, path).isEmpty())
            .toList();
    lacking.removeIf(path -> !droppedBy(dropped, path).isEmpty());

    Set<String> found = new HashSet<>();
    fields.seen().forEach(path -> found.addAll(droppedBy(dropped, path)));
    List<String> notFound =
        shaped.job().shape().drops().stream()
            .filter(path -> counts.accepted() > 0 && !isInUnreadField(path, shaped, lacking))
            .map(FieldPath::toString)
            .filter(name -> !found.contains(name) && counts.tally(Redaction.FOUND + name) == 0)
            .distinct()
            .toList();
    return new IngestStatistics(
        new Drift(lacking, drift.rescuedRecords(), drift.fieldsThatDidNotFit()),
        excluded,
        notFound,
        otherSpellings);
  }

  /**
   * With no _rescued, nothing looks into a field that the schema lacks, and nothing of it is
   * stored.
   */
  private static boolean isInUnreadField(FieldPath path, ShapedJob shaped, Set<String> lacking) {
    return !List.of(shaped.kept().fieldNames()).contains(Rescue.COLUMN)
        && lacking.stream()
            .anyMatch(field -> StringUtils.startsWithIgnoreCase(path.toString(), field + "."));
  }

  @Override
  public List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (!excluded.isEmpty()) {
      notes.add(
          excluded.entrySet().stream()
              .map(rule -> Messages.number(rule.getValue()) + " by " + rule.getKey())
              .collect(joining(", ", "Records excluded: ", ".")));
    }
    if (!droppedFieldsNotFound.isEmpty()) {
      notes.add(
          "Dropped fields that no record has, and that may be misspelt: "
              + Messages.some(droppedFieldsNotFound, 30));
    }
    if (!spellingsNotRead.isEmpty()) {
      notes.add(
          "Dropped fields that the rules took for null, since they name them in another spelling: "
              + Messages.some(spellingsNotRead, 30));
    }
    notes.addAll(drift.notes());
    return notes;
  }
}
