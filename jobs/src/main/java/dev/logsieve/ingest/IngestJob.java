package dev.logsieve.ingest;

import dev.logsieve.pipeline.error.SparkMessages;
import dev.logsieve.pipeline.error.ValueErrors;
import dev.logsieve.pipeline.expression.NamedTerm;
import dev.logsieve.pipeline.expression.Term;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.job.JobPlan;
import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.job.OutputSettings;
import dev.logsieve.pipeline.output.Output;
import dev.logsieve.pipeline.output.record.InputSchema;
import dev.logsieve.pipeline.output.write.OutputFormat;
import dev.logsieve.pipeline.output.write.PartitionFolder;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.pipeline.scan.TypeSettings;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.SettingGroup;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.error.Values;
import dev.logsieve.reader.rows.FolderColumns;
import dev.logsieve.reader.rows.SourceColumn;
import dev.logsieve.reader.schema.SchemaProposal;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** JSON lines to a typed table. */
public record IngestJob(
    Settings settings,
    TypeSettings types,
    Shape shape,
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
              (texts, others) ->
                  columns(others, SettingGroup.joined(texts), rule -> Term.UNKNOWN).partitions())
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
          SettingGroup.all(TypeSettings.GROUP, Shape.GROUP, GROUP),
          OUTPUT,
          List.of(),
          new Factory());

  private static final class Factory implements JobType.Factory {
    @Override
    public Job create(String name, Settings settings) {
      return new IngestJob(
          settings,
          types(settings),
          Shape.of(settings),
          settings.get(FORMAT),
          OUTPUT.isTable(settings),
          settings.get(FILE_SIZE));
    }

    @Override
    public boolean storesSource() {
      return true;
    }

    @Override
    public boolean dropsFields(Settings settings) {
      return Shape.of(settings)
          .dropsAnyOf(settings.find(TypeSettings.COLUMNS).orElse(new StructType()));
    }

    @Override
    public boolean mayShow(String note, Settings settings) {
      return Shape.of(settings).dropped(new StructType()).paths().stream()
          .noneMatch(field -> StringUtils.containsIgnoreCase(note, field.name() + "."));
    }

    @Override
    public Settings withAutoSchema(
        SchemaProposal sample, Settings settings, Optional<Output> output) throws IOException {
      InputSchema found = IngestSchema.choose(sample, settings, output);
      return settings
          .with(TypeSettings.COLUMNS, found.typed())
          .with(TypeSettings.FOUND, Optional.of(found));
    }
  }

  static boolean isIncremental(Settings settings) {
    return settings.find(InputSettings.INCREMENTAL).orElse(false);
  }

  static TypeSettings types(Settings settings) {
    TypeSettings declared = TypeSettings.of(settings);
    return isIncremental(settings)
        ? new TypeSettings(
            SourceColumn.addTo(declared.schema()),
            declared.folders(),
            declared.times(),
            declared.isAuto())
        : declared;
  }

  static String partitionBy(Settings settings) {
    return SettingGroup.joined(settings.texts(PARTITION_BY));
  }

  private static IngestColumns columns(
      Settings settings, String partitionBy, Function<Rule, DataType> typeOf) {
    TypeSettings types = types(settings);
    return IngestColumns.of(
        Shape.of(settings).result(types.schema(), typeOf), partitionBy, types.times().zone());
  }

  /** The result's columns, once the types of the new ones are known. */
  IngestColumns columns(Function<Rule, DataType> typeOf) {
    try {
      return columns(settings, partitionBy(settings), typeOf);
    } catch (IllegalArgumentException wrong) {
      throw UserException.usage(
          PARTITION_BY.key() + ": " + wrong.getMessage(),
          "Cast the column, or partition by another.");
    }
  }

  /** Only the stock arm of compare has the rules in its plan, and so can fail on one. */
  @Override
  public Optional<UserException> explain(Throwable failure) {
    return shape.parameters().hasSecrets()
            && ValueErrors.isOne(ExceptionUtils.getRootCause(failure))
        ? Optional.of(
            UserException.data(
                "A rule failed on a value: " + SparkMessages.kind(failure) + ".",
                "Spark's message is left out, as it may quote a parameter."))
        : Optional.empty();
  }

  @Override
  public String censor(String plan) {
    return shape.parameters().censor(plan);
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
    return new IngestPlan(ShapedJob.of(this, context.engine()), context);
  }

  @Override
  public JobType type() {
    return TYPE;
  }
}
