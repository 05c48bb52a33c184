package dev.logsieve.ingest;

import dev.logsieve.pipeline.expression.Expressions;
import dev.logsieve.pipeline.expression.NamedTerm;
import dev.logsieve.pipeline.expression.Term;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.job.JobPlan;
import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.job.OutputSettings;
import dev.logsieve.pipeline.output.write.OutputFormat;
import dev.logsieve.pipeline.output.write.PartitionFolder;
import dev.logsieve.pipeline.scan.TypeSettings;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.SettingGroup;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Values;
import dev.logsieve.reader.rows.FolderColumns;
import java.util.List;
import java.util.stream.Stream;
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
  private static final OutputSettings OUTPUT = OutputSettings.of("ingest");
  private static final Setting<List<NamedTerm>> PARTITION_BY =
      GROUP
          .custom(
              "ingest.partition-by",
              (texts, others) -> partitions(SettingGroup.joined(texts), TypeSettings.of(others)))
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
          settings ->
              new IngestJob(
                  settings,
                  TypeSettings.of(settings),
                  settings.get(PARTITION_BY),
                  settings.get(FORMAT),
                  OUTPUT.isTable(settings),
                  settings.get(FILE_SIZE)));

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

  /** With no partitions nothing is shuffled, and each task writes one file. */
  @Override
  public long largestTask(long usual) {
    return jsonPerFile();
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
