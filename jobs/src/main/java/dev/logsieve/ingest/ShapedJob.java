package dev.logsieve.ingest;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.expression.Term;
import dev.logsieve.pipeline.output.record.InputSchema;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.pipeline.scan.TypeSettings;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.json.DroppedFields;
import dev.logsieve.reader.records.RecordFormat;
import dev.logsieve.reader.rows.FieldPath;
import dev.logsieve.reader.rows.Rescue;
import dev.logsieve.reader.rows.Schemas;
import dev.logsieve.reader.rows.SourceColumn;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * An ingest whose rules Spark has analyzed, so that its columns are known.
 *
 * @param fields all that a rule may name
 */
public record ShapedJob(
    IngestJob job, StructType fields, List<RuleCompiler.Compiled> rules, IngestColumns columns) {
  public static ShapedJob of(IngestJob job, Engine engine) {
    StructType fields = fieldsForRules(job);
    List<RuleCompiler.Compiled> rules = RuleCompiler.compile(engine, job, fields);
    Map<Rule, DataType> types =
        rules.stream()
            .collect(Collectors.toMap(RuleCompiler.Compiled::rule, RuleCompiler.Compiled::type));
    ShapedJob shaped =
        new ShapedJob(job, fields, rules, job.columns(rule -> requireNonNull(types.get(rule))));
    shaped.check();
    return shaped;
  }

  private void check() {
    if (!SourceColumn.is(SourceColumn.NAME, job.types().schema())
        && has(job.types().schema(), SourceColumn.NAME)
        && SourceColumn.is(SourceColumn.NAME, kept())) {
      throw UserException.usage(
          "Without the dropped fields, the records' own _source would look like logsieve's column"
              + " of that name.",
          "Drop all of _source, and keep its other fields with --column.");
    }
    for (RuleCompiler.Compiled compiled : rules) {
      for (DroppedFields.Remainder field : dropped().paths()) {
        if (compiled.expression().inputs().contains(new FieldPath(List.of(Rescue.COLUMN)))
            && compiled.rule().hasWord(field.name())) {
          throw UserException.usage(
              compiled.rule().key()
                  + " looks for "
                  + field.name()
                  + " in "
                  + Rescue.COLUMN
                  + ", which never has a dropped or replaced field.",
              "Give the field a type in --schema or --schema-hints, and name it directly.");
        }
      }
    }
  }

  /**
   * Beside the schema's fields: those that have only been null, the envelope, the source, and any
   * dropped field, as text.
   */
  private static StructType fieldsForRules(IngestJob job) {
    StructType fields = job.types().schema();
    Optional<String> envelope = InputSettings.of(job.settings()).records().usualEnvelopeDdl();
    if (envelope.isPresent() && !has(fields, RecordFormat.ENVELOPE)) {
      fields = fields.add(RecordFormat.ENVELOPE, DataType.fromDDL(envelope.get()));
    }
    if (!has(fields, SourceColumn.NAME)) {
      fields = fields.add(SourceColumn.NAME, Schemas.without(SourceColumn.TYPE, "id"::equals));
    }
    for (FieldPath path : job.shape().drops()) {
      // A field that the schema has in another spelling must be named in that one.
      DroppedFields own = DroppedFields.NONE.with("", path.keys());
      if (!SourceColumn.is(path.keys().get(0), fields)
          && Schemas.pruned(fields, own).equals(Schemas.pruned(fields, DroppedFields.NONE))) {
        fields = Schemas.union(fields, path.asSchema(DataTypes.StringType));
      }
    }
    return Schemas.union(
        fields, job.settings().get(TypeSettings.FOUND).orElse(InputSchema.NONE).withNulls());
  }

  private static boolean has(StructType schema, String name) {
    return List.of(schema.fieldNames()).contains(name);
  }

  DroppedFields dropped() {
    return job.shape().dropped(job.types().schema());
  }

  /** The fields of the schema that are stored. */
  StructType kept() {
    return Schemas.pruned(job.types().schema(), dropped());
  }

  /** The fields that the rules read. */
  List<Term> inputs() {
    return rules.stream().flatMap(rule -> rule.inputs().stream()).distinct().toList();
  }

  /**
   * A schema without the dropped fields that no rule reads. Those are never decoded, so their types
   * do not matter.
   */
  StructType used(StructType schema) {
    StructType used = Schemas.pruned(schema, dropped());
    for (Term input : inputs()) {
      Optional<DataType> type = input.field().findIn(schema);
      if (type.isPresent()) {
        used = Schemas.union(used, input.field().asSchema(type.get()));
      }
    }
    return used;
  }

  /** The fields that the rules read or the result keeps. */
  public StructType read() {
    return used(fields);
  }

  /** The schema that records are held against, which says what is rescued. */
  TypeSettings declared() {
    TypeSettings types = job.types();
    StructType schema = used(types.schema());
    if (!has(types.schema(), SourceColumn.NAME)) {
      schema =
          Schemas.union(schema, Schemas.without(fields, name -> !SourceColumn.is(name, fields)));
    }
    return new TypeSettings(schema, types.folders(), types.times(), types.isAuto());
  }
}
