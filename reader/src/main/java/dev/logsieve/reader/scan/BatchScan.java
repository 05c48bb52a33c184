package dev.logsieve.reader.scan;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.files.ScanTask;
import dev.logsieve.reader.files.Split;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.types.StructType;

/**
 * Planned tasks as a DataSource V2 scan, which hands Spark its internal rows with no conversion.
 * The jobs and the data source both read through this. Two equal scans let Spark reuse a shuffle.
 *
 * @param sizeInBytes of the rows, by which Spark decides whether to broadcast them
 */
public record BatchScan(
    String name,
    StructType readSchema,
    List<ScanTask> tasks,
    PartitionReaderFactory readers,
    OptionalLong sizeInBytes)
    implements SupportsReportStatistics, Batch, Statistics {
  /** Readers that can say, for a plan, what they do with the records beyond decoding them. */
  public interface Working extends PartitionReaderFactory {
    Optional<String> describeWork();
  }

  /** What the readers say of their work. */
  public static Optional<String> workOf(PartitionReaderFactory readers) {
    return readers instanceof Working own ? own.describeWork() : Optional.empty();
  }

  @Override
  public String description() {
    return "logsieve: "
        + Messages.count(
            tasks.stream()
                .flatMap(task -> task.splits().stream())
                .mapToInt(Split::file)
                .distinct()
                .count(),
            "file")
        + workOf(readers).map(work -> ", " + work).orElse("");
  }

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public InputPartition[] planInputPartitions() {
    return tasks.toArray(InputPartition[]::new);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return readers;
  }

  @Override
  public CustomMetric[] supportedCustomMetrics() {
    return ScanMetrics.supported();
  }

  @Override
  public Statistics estimateStatistics() {
    return this;
  }

  @Override
  public OptionalLong numRows() {
    return OptionalLong.empty();
  }

  /** A record's own would list every path, with any credentials in it. */
  @Override
  public String toString() {
    return description();
  }
}
