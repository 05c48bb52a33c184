package dev.logsieve.ingest;

import dev.logsieve.pipeline.expression.Expressions;
import dev.logsieve.pipeline.expression.NamedTerm;
import dev.logsieve.pipeline.expression.Term;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.job.JobPlan;
import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.job.OutputSettings;
import dev.logsieve.pipeline.output.Output;
import dev.logsieve.pipeline.output.write.OutputFormat;
import dev.logsieve.pipeline.output.write.PartitionFolder;
import dev.logsieve.pipeline.scan.AutoSchema;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.pipeline.scan.TypeSettings;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.SettingGroup;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Values;
import dev.logsieve.reader.rows.FolderColumns;
import dev.logsieve.reader.rows.Schemas;
import dev.logsieve.reader.rows.SourceColumn;
import dev.logsieve.reader.schema.SchemaProposal;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.StructType;

/** JSON lines to a typed table. */
public record IngestJob(
    Settings settings,
    TypeSettings types,
    List<NamedTerm> partitions,
    OutputFormat format,
    boolean isTable,
    long fileSize)
    implements Job {

  /** About how many times smaller logs are as Parquet. */
  private static final int PARQUET_SHRINKAGE = 4;

  private static final SettingGroup GROUP = new SettingGroup();
  private static final OutputSettings OUTPUT = OutputSettings.of("ingest", false);
  private static final Setting<List<NamedTerm>> PARTITION_BY =
      GROUP
          .custom(
              "ingest.partition-by",
              (texts, others) -> partitions(SettingGroup.joined(texts), types(others)))
          .check(
              (partitions, others) ->
                  partitions.forEach(
                      partition ->
                          PartitionFolder.checkName(
                              partition.name(), others.find(OUTPUT.folder()).orElse("/"))))
          .flag("--partition-by", "GROUPS", "Hive-style folders, such as 'day(time) AS dt'.")
          .shapesResult(partitions -> StringUtils.join(partitions, ", "));
  private static final Setting<OutputFormat> FORMAT =
      OUTPUT.format(GROUP, (chosen, others) -> OutputFormat.forSeveralColumns(chosen));
  private static final Setting<Long> FILE_SIZE =
      GROUP
          .one("ingest.file-size", text -> Values.size(text, 1 << 10, 1L << 36))
          .byDefault("256MiB")
          .leavesResultAlone();

  public static final JobType TYPE =
      new JobType(
          "ingest",
          "Turn JSON lines into typed Parquet, jsonl or csv.",
          true,
          SettingGroup.all(TypeSettings.GROUP, GROUP),
          OUTPUT,
          List.of(),
          new Factory());

  private static final class Factory implements JobType.Factory {
    @Override
    public Job create(String name, Settings settings) {
      return new IngestJob(
          settings,
          types(settings),
          settings.get(PARTITION_BY),
          settings.get(FORMAT),
          OUTPUT.isTable(settings),
          settings.get(FILE_SIZE));
    }

    @Override
    public boolean storesSource() {
      return true;
    }

    /**
     * The output's columns keep their types, and the sample's new fields are added once they have a
     * value.
     */
    @Override
    public StructType chooseSchema(
        SchemaProposal sampled, Settings settings, Optional<Output> output) throws IOException {
      StructType proposal = sampled.withoutNulls();
      FolderColumns folders = settings.get(TypeSettings.FOLDER_COLUMNS);
      Predicate<String> isReserved =
          name ->
              folders.hasIgnoringCase(name) || output.filter(own -> own.reserves(name)).isPresent();
      Iterator<StructType> stored =
          output.isPresent()
              ? output.get().storedColumns(TYPE.name()).iterator()
              : Collections.emptyIterator();
      StructType found = stored.hasNext() ? stored.next() : new StructType();
      StructType nearest = isIncremental(settings) ? SourceColumn.addTo(found) : found;
      StructType schema = new AutoSchema(isReserved).keep(nearest).add(proposal).build();
      if (!schema.equals(new AutoSchema(isReserved).keep(nearest).build())) {
        // A partition further away may already have a type for a new field.
        List<StructType> others = IteratorUtils.toList(stored);
        StructType agreed = proposal;
        for (int index = others.size() - 1; index >= 0; index--) {
          agreed = AutoSchema.withTypesOf(others.get(index), agreed);
        }
        schema = new AutoSchema(isReserved).keep(nearest).add(agreed).build();
      }
      return withoutPartitionNames(
          isIncremental(settings) && SourceColumn.is(SourceColumn.NAME, schema)
              ? Schemas.without(schema, SourceColumn.NAME::equals)
              : schema,
          settings);
    }

    /**
     * A computed partition, such as {@code day(time) AS dt}, keeps its name. A field of that name
     * is rescued.
     */
    private static StructType withoutPartitionNames(StructType schema, Settings settings) {
      List<NamedTerm> partitions;
      try {
        partitions =
            TypeSettings.of(settings.with(TypeSettings.COLUMNS, schema))
                .expressions()
                .groups(SettingGroup.joined(settings.texts(PARTITION_BY)));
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

  private static boolean isIncremental(Settings settings) {
    return settings.find(InputSettings.INCREMENTAL).orElse(false);
  }

  private static TypeSettings types(Settings settings) {
    TypeSettings declared = TypeSettings.of(settings);
    return isIncremental(settings)
        ? new TypeSettings(
            SourceColumn.addTo(declared.schema()),
            declared.folders(),
            declared.times(),
            declared.isAuto())
        : declared;
  }

  private static List<NamedTerm> partitions(String text, TypeSettings types) {
    List<NamedTerm> partitions = types.expressions().groups(text);
    Expressions.distinctNames(partitions.stream().map(NamedTerm::name).toList());
    List<NamedTerm> stored = stored(types.schema(), partitions);
    if (stored.isEmpty()) {
      throw new IllegalArgumentException("leaves no column to store in the files");
    }
    for (NamedTerm partition : partitions) {

      stored.forEach(column -> Expressions.distinctNames(List.of(column.name(), partition.name())));
    }
    return partitions;
  }

  /** A column that is itself a partition moves into the folder names. */
  private static List<NamedTerm> stored(StructType schema, List<NamedTerm> partitions) {
    return Stream.of(schema.fields())
        .map(field -> new NamedTerm(field.name(), Term.of(field)))
        .filter(column -> !partitions.contains(column))
        .toList();
  }

  /** The columns of the result, partitions last. */
  public List<NamedTerm> columns() {
    return Stream.concat(stored(types.schema(), partitions).stream(), partitions.stream()).toList();
  }

  /**
   * Whether a partition's value is kept only in a folder's name. A table stores it in the files
   * too.
   */
  boolean movesToFolders(NamedTerm partition) {
    return !isTable
        && Stream.of(types.schema().fields())
            .anyMatch(field -> partition.equals(new NamedTerm(field.name(), Term.of(field))));
  }

  public List<String> partitionNames() {
    return partitions.stream().map(NamedTerm::name).toList();
  }

  /** Sizes the tasks so that each writes about one file. */
  @Override
  public OptionalLong taskBytes() {
    return OptionalLong.of(jsonPerFile());
  }

  long jsonPerFile() {
    return format == OutputFormat.PARQUET ? PARQUET_SHRINKAGE * fileSize : fileSize;
  }

  @Override
  public FolderColumns folderColumns() {
    return types.folders();
  }

  @Override
  public JobPlan plan(JobContext context) {
    return new IngestPlan(this, context);
  }

  @Override
  public JobType type() {
    return TYPE;
  }
}
