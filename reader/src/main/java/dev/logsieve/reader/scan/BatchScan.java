package dev.logsieve.reader.scan;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.files.ScanTask;
import dev.logsieve.reader.files.Split;
import java.util.List;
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
 * The jobs and the data source both read through this.
 */
public final class BatchScan implements SupportsReportStatistics, Batch, Statistics {
  private final String name;
  private final List<ScanTask> tasks;
  private final ReaderFactory readers;
  private final OptionalLong bytes;

  /** {@code bytes} is the size of the rows, by which Spark decides whether to broadcast them. */
  public BatchScan(String name, List<ScanTask> tasks, ReaderFactory readers, OptionalLong bytes) {
    this.name = name;
    this.tasks = tasks;
    this.readers = readers;
    this.bytes = bytes;
  }

  String name() {
    return name;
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
            "file");
  }

  @Override
  public StructType readSchema() {
    return readers.format().schema();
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
  public OptionalLong sizeInBytes() {
    return bytes;
  }

  @Override
  public OptionalLong numRows() {
    return OptionalLong.empty();
  }
}
