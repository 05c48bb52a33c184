package dev.logsieve.ingest;

import static java.util.stream.Collectors.joining;

import dev.logsieve.pipeline.expression.Expressions;
import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.job.Parameters;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.SettingGroup;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.json.DroppedFields;
import dev.logsieve.reader.records.RecordForm;
import dev.logsieve.reader.records.RecordFormat;
import dev.logsieve.reader.rows.FieldPath;
import dev.logsieve.reader.rows.Rescue;
import dev.logsieve.reader.rows.Schemas;
import dev.logsieve.reader.rows.SourceColumn;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/**
 * What the user asks ingest to leave out, derive and drop.
 *
 * @param rules the exclusions, then the requirements, then the columns, each kind in the order of
 *     its names
 */
public record Shape(
    List<Rule> rules,
    List<FieldPath> drops,
    Parameters parameters,
    Optional<String> textField,
    boolean hasPrefix) {
  static final SettingGroup GROUP = new SettingGroup();

  private static final Setting<Map<String, String>> EXCLUDE =
      declare(
          Rule.Kind.EXCLUDE, "--exclude", "Leave out a record for which the SQL is true. Repeats.");
  private static final Setting<Map<String, String>> REQUIRE =
      declare(
          Rule.Kind.REQUIRE, "--require", "Reject a record for which the SQL is false. Repeats.");
  private static final Setting<Map<String, String>> COLUMNS =
      declare(
          Rule.Kind.COLUMN,
          "--column",
          "Add a column, or replace the field of that name. Repeats.");
  private static final Setting<List<FieldPath>> DROP =
      GROUP
          .custom("ingest.drop", (texts, others) -> Expressions.paths(SettingGroup.joined(texts)))
          .check((paths, others) -> paths.forEach(path -> checkDroppable(path, others)))
          .additive()
          .repeatingFlag(
              "--drop",
              "FIELD",
              "Store this field nowhere, such as headers.authorization. Repeats.")
          .shapesResult(
              paths ->
                  paths.stream()
                      .map(FieldPath::toString)
                      .sorted()
                      .distinct()
                      .collect(joining(", ")));
  private static final Setting<Map<String, String>> PARAMS =
      Parameters.declare(GROUP, "ingest.params");

  private static Setting<Map<String, String>> declare(Rule.Kind kind, String flag, String help) {
    return GROUP
        .family(kind.key())
        .verbatim()
        .check((rules, others) -> rules.forEach((name, sql) -> new Rule(kind, name, sql).check()))
        .check(
            (rules, others) -> {
              if (kind == Rule.Kind.COLUMN) {
                Expressions.distinctNames(List.copyOf(rules.keySet()))
                    .forEach(name -> checkDroppable(new FieldPath(List.of(name)), others));
              }
            })
        .repeatingFlag(flag, "NAME=SQL", help)
        .shapesResult(rules -> rules.isEmpty() ? "" : Json.tree(rules).toString());
  }

  private static void checkDroppable(FieldPath path, Settings settings) {
    Set<String> own = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    own.add(Rescue.COLUMN);
    if (IngestJob.isIncremental(settings)) {
      own.add(SourceColumn.NAME);
      Stream.of(SourceColumn.TYPE.fieldNames())
          .forEach(field -> own.add(SourceColumn.NAME + "." + field));
    }
    if (own.contains(String.join(".", path.keys()))
        || path.keys().get(0).equalsIgnoreCase(Rescue.COLUMN)) {
      throw new IllegalArgumentException(
          path + " is logsieve's own column; name a field as the records have it");
    }
  }

  static Shape of(Settings settings) {
    List<Rule> rules = new ArrayList<>();
    settings.get(EXCLUDE).forEach((name, sql) -> rules.add(new Rule(Rule.Kind.EXCLUDE, name, sql)));
    settings.get(REQUIRE).forEach((name, sql) -> rules.add(new Rule(Rule.Kind.REQUIRE, name, sql)));
    settings.get(COLUMNS).forEach((name, sql) -> rules.add(new Rule(Rule.Kind.COLUMN, name, sql)));

    return new Shape(
        rules,
        settings.get(DROP),
        new Parameters(settings.get(JobType.DATE), settings.get(PARAMS)),
        settings.get(InputSettings.TEXT_FIELD),
        settings.get(InputSettings.RECORDS) == RecordForm.Named.PREFIXED);
  }

  public boolean isEmpty() {
    return rules.isEmpty() && drops.isEmpty();
  }

  List<Rule> columns() {
    return rules.stream().filter(rule -> rule.kind() == Rule.Kind.COLUMN).toList();
  }

  boolean hasColumn(String name) {
    return columns().stream().anyMatch(column -> column.name().equalsIgnoreCase(name));
  }

  /**
   * Whether any field is dropped or replaced. Before a sample, a column whose SQL has its own name
   * is taken to replace one.
   */
  boolean dropsAnyOf(StructType fields) {
    return !drops.isEmpty()
        || Stream.of(fields.fieldNames()).anyMatch(this::hasColumn)
        || columns().stream().anyMatch(Rule::readsItsOwnName);
  }

  /** The dropped fields, and those that columns replace. The schema says which objects are maps. */
  DroppedFields dropped(StructType schema) {
    DroppedFields dropped = DroppedFields.NONE;
    for (FieldPath path : drops) {

      for (List<String> keys : spellings(path.keys(), schema)) {
        dropped = dropped.with(path.toString(), keys);
        // _rescued has the envelope under this name if the record has a field _envelope too.
        if (keys.get(0).equalsIgnoreCase(RecordFormat.ENVELOPE)) {
          dropped =
              dropped.with(
                  path.toString(),
                  ListUtils.union(List.of("_" + keys.get(0)), keys.subList(1, keys.size())));
        }
      }
    }
    for (Rule column : columns()) {
      dropped = dropped.withKey(column.name());
    }
    return hasPrefix ? inText(dropped, schema, List.of(RecordFormat.ENVELOPE, "prefix")) : dropped;
  }

  /** As {@link #dropped}, for a record that was made from a line of plain text. */
  DroppedFields droppedFromText(StructType schema) {
    return textField
        .map(field -> inText(dropped(schema), schema, List.of(field)))
        .orElseGet(() -> dropped(schema));
  }

  private DroppedFields inText(DroppedFields dropped, StructType schema, List<String> text) {
    DroppedFields all = dropped;
    for (FieldPath path : drops) {
      all = all.withKeyInText(path.toString(), text, path.lastKey());
    }
    for (Rule column : columns()) {
      if (column.readsItsOwnName()
          || Stream.of(schema.fieldNames()).anyMatch(column.name()::equalsIgnoreCase)) {
        all = all.withKeyInText(column.name(), text, column.name());
      }
    }
    return all;
  }

  /** Inside a map, the next name of a path may be one of its keys, or a field of all its values. */
  private static Set<List<String>> spellings(List<String> keys, DataType type) {
    Set<List<String>> spellings = new LinkedHashSet<>(List.of(keys));
    if (keys.isEmpty()) {
      return spellings;
    }
    List<String> rest = keys.subList(1, keys.size());
    BiConsumer<String, Set<List<String>>> below =
        (key, inner) -> inner.forEach(path -> spellings.add(ListUtils.union(List.of(key), path)));
    if (type instanceof ArrayType array) {
      spellings.addAll(spellings(keys, array.elementType()));
    } else if (type instanceof MapType map) {
      below.accept(keys.get(0), spellings(rest, map.valueType()));
      below.accept(DroppedFields.ANY_KEY, spellings(keys, map.valueType()));
    } else if (type instanceof StructType struct) {
      Stream.of(struct.fields())
          .filter(field -> field.name().equalsIgnoreCase(keys.get(0)))
          .forEach(field -> below.accept(keys.get(0), spellings(rest, field.dataType())));
    }
    return spellings;
  }

  /**
   * The result's columns before partitioning. A column takes the place of the field that it
   * replaces.
   */
  StructType result(StructType schema, Function<Rule, DataType> typeOf) {
    Map<String, DataType> kept = new LinkedHashMap<>();
    Stream.of(Schemas.pruned(schema, dropped(schema)).fields())
        .forEach(field -> kept.put(field.name(), field.dataType()));
    columns().forEach(column -> kept.put(column.name(), typeOf.apply(column)));
    Map<String, DataType> ordered = new LinkedHashMap<>();
    Stream.of(schema.fieldNames())
        .filter(kept::containsKey)
        .forEach(name -> ordered.put(name, kept.get(name)));
    ordered.putAll(kept);
    return Schemas.struct(ordered);
  }
}
