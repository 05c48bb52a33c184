package dev.logsieve.ingest;

import dev.logsieve.pipeline.expression.Expressions;
import dev.logsieve.pipeline.expression.NamedTerm;
import dev.logsieve.pipeline.expression.Term;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.job.JobRun;
import dev.logsieve.pipeline.output.OutputFormat;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.Values;
import dev.logsieve.reader.json.TimeFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.StructType;

/** JSON lines to a typed table. */
public record IngestJob(
    StructType schema,
    List<NamedTerm> partitions,
    TimeFormat times,
    OutputFormat format,
    long fileSize)
    implements Job {

  /** About how many times smaller logs are as Parquet. */
  private static final int PARQUET_SHRINKAGE = 4;

  public static IngestJob read(Settings settings, Optional<StructType> schema, TimeFormat times) {
    String key = "ingest.partition-by";
    List<NamedTerm> partitions =
        schema
            .flatMap(
                known ->
                    settings.attempt(key, () -> partitions(settings.joined(key), known, times)))
            .orElse(List.of());
    return new IngestJob(
        schema.orElse(new StructType()),
        partitions,
        times,
        OutputFormat.forTable(settings, "ingest.format"),
        settings
            .parse("ingest.file-size", text -> Values.size(text, 1 << 10, 1L << 36))
            .orElse(1L));
  }

  private static List<NamedTerm> partitions(String text, StructType schema, TimeFormat times) {
    List<NamedTerm> partitions = new Expressions(schema, times.zone()).groups(text);
    Expressions.distinctNames(partitions.stream().map(NamedTerm::name).toList());
    List<NamedTerm> stored = stored(schema, partitions);
    if (stored.isEmpty()) {
      throw new IllegalArgumentException("leaves no column to store in the files");
    }
    for (NamedTerm partition : partitions) {
      if (!partition.name().matches("[^._].*")) {
        throw new IllegalArgumentException(
            "readers skip a folder that starts with . or _; rename "
                + partition.name()
                + " with AS");
      }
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
    return Stream.concat(stored(schema, partitions).stream(), partitions.stream()).toList();
  }

  @Override
  public String name() {
    return "ingest";
  }

  @Override
  public Map<String, String> resultSettings() {
    Map<String, String> settings = InputSettings.typing(schema, times);
    settings.put("ingest.format", Messages.label(format));
    settings.put("ingest.partition-by", StringUtils.join(partitions, ", "));
    return settings;
  }

  @Override
  public List<String> partitionNames() {
    return partitions.stream().map(NamedTerm::name).toList();
  }

  /** With no partitions nothing is shuffled, and each task writes one file. */
  @Override
  public long largestTask(long usual) {
    return format == OutputFormat.PARQUET ? PARQUET_SHRINKAGE * fileSize : fileSize;
  }

  @Override
  public JobRun open(JobContext context) {
    return new IngestRun(this, context.engine());
  }
}
