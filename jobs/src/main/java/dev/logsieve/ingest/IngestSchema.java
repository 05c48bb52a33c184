package dev.logsieve.ingest;

import dev.logsieve.pipeline.expression.Expressions;
import dev.logsieve.pipeline.expression.NamedTerm;
import dev.logsieve.pipeline.expression.Term;
import dev.logsieve.pipeline.output.Output;
import dev.logsieve.pipeline.output.record.InputSchema;
import dev.logsieve.pipeline.scan.AutoSchema;
import dev.logsieve.pipeline.scan.TypeSettings;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.json.DroppedFields;
import dev.logsieve.reader.rows.FolderColumns;
import dev.logsieve.reader.rows.Schemas;
import dev.logsieve.reader.rows.SourceColumn;
import dev.logsieve.reader.schema.SchemaProposal;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.spark.sql.types.StructType;

/** Chooses the schema of {@code ingest --schema auto}. */
final class IngestSchema {
  private IngestSchema() {}

  /**
   * The output's columns keep their types, and the sample's new fields are added once they have a
   * value. A field that is dropped or replaced has no column, so its type comes from what the
   * output remembers.
   */
  static InputSchema choose(SchemaProposal sample, Settings settings, Optional<Output> output)
      throws IOException {
    Shape shape = Shape.of(settings);
    FolderColumns folders = settings.get(TypeSettings.FOLDER_COLUMNS);
    Predicate<String> isReserved =
        name ->
            folders.hasIgnoringCase(name) || output.filter(own -> own.reserves(name)).isPresent();
    Iterator<StructType> stored =
        (output.isPresent()
                ? output.get().storedColumns(IngestJob.TYPE.name())
                : Stream.<StructType>empty())
            .map(columns -> Schemas.without(columns, shape::hasColumn))
            .iterator();
    InputSchema earlier = output.map(Output::inputSchema).orElse(InputSchema.NONE);
    DroppedFields dropped = shape.dropped(earlier.typed());

    StructType nearest =
        Schemas.union(
            stored.hasNext() ? stored.next() : new StructType(),
            Schemas.without(earlier.typed(), name -> !dropped.touches(name)));
    boolean isIncremental = IngestJob.isIncremental(settings);
    Supplier<AutoSchema> known =
        () ->
            new AutoSchema(isReserved)
                .keep(
                    isIncremental ? SourceColumn.addTo(nearest) : nearest,
                    settings.get(TypeSettings.HINTS));
    StructType schema = known.get().add(sample.withoutNulls()).build();
    if (!Schemas.pruned(schema, dropped).equals(Schemas.pruned(known.get().build(), dropped))) {
      // A partition further away may already have a type for a new field.
      List<StructType> others = IteratorUtils.toList(stored);
      StructType agreed = sample.withoutNulls();
      for (int index = others.size() - 1; index >= 0; index--) {
        agreed = AutoSchema.withTypesOf(others.get(index), agreed);
      }
      schema = known.get().add(agreed).build();
    }
    StructType typed =
        withoutPartitionNames(
            isIncremental && SourceColumn.is(SourceColumn.NAME, schema)
                ? Schemas.without(schema, SourceColumn.NAME::equals)
                : schema,
            settings);
    Predicate<String> isNoField = isReserved.or(SourceColumn.NAME::equals);
    return new InputSchema(
        typed,
        Schemas.union(
            typed,
            new AutoSchema(isNoField)
                .keep(typed)
                .addNulls(sample.schema(), earlier.withNulls())
                .build()));
  }

  /**
   * A computed partition, such as {@code day(time) AS dt}, keeps its name. A field of that name is
   * rescued.
   */
  private static StructType withoutPartitionNames(StructType schema, Settings settings) {
    List<NamedTerm> partitions;
    try {
      TypeSettings types = IngestJob.types(settings.with(TypeSettings.COLUMNS, schema));
      partitions =
          new Expressions(
                  Shape.of(settings).result(types.schema(), rule -> Term.UNKNOWN),
                  types.times().zone())
              .groups(IngestJob.partitionBy(settings));
    } catch (IllegalArgumentException forTheSettingsToReport) {
      return schema;
    }
    return Schemas.without(
        schema,
        name ->
            partitions.stream().anyMatch(partition -> partition.name().equalsIgnoreCase(name))
                && partitions.stream()
                    .noneMatch(partition -> partition.field().keys().get(0).equals(name)));
  }
}
