package dev.logsieve.pipeline.scan;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.input.ScanTask;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * A scan as a DataSource V2 table, which hands Spark its internal rows with no conversion.
 *
 * <p>It offers no column pruning and no filter pushdown. The settings fix which fields are read, so
 * the rejects cannot depend on the plan that Spark happens to choose.
 */
public final class ScanTable
    implements SupportsRead, ScanBuilder, SupportsReportStatistics, Batch, Statistics {
  private static final Handover<ScanTable> TABLES = new Handover<>();

  private final Scan.Source source;
  private final List<ScanTask> tasks;
  private final ReaderFactory readers;

  private ScanTable(Scan.Source source, List<ScanTask> tasks, ReaderFactory readers) {
    this.source = source;
    this.tasks = tasks;
    this.readers = readers;
  }

  static Dataset<Row> load(
      SparkSession spark, Scan.Source source, List<ScanTask> tasks, ReaderFactory readers) {
    return TABLES.lend(
        new ScanTable(source, tasks, readers),
        id -> spark.read().format(Provider.class.getName()).option("id", id).load());
  }

  @Override
  public String name() {
    return source.name();
  }

  @Override
  public String description() {
    return "logsieve";
  }

  @Override
  @SuppressWarnings("deprecation") // Its successor does not replace it in Spark 3.5.
  public StructType schema() {
    return readSchema();
  }

  @Override
  public StructType readSchema() {
    return source.format().schema();
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_READ);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return this;
  }

  @Override
  public org.apache.spark.sql.connector.read.Scan build() {
    return this;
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
  public Statistics estimateStatistics() {
    return this;
  }

  @Override
  public OptionalLong sizeInBytes() {
    return source.rowBytes();
  }

  @Override
  public OptionalLong numRows() {
    return OptionalLong.empty();
  }

  /** What Spark instantiates by name. */
  public static final class Provider implements TableProvider {
    @Override
    public StructType inferSchema(CaseInsensitiveStringMap options) {
      return TABLES.get(requireNonNull(options.get("id"))).readSchema();
    }

    @Override
    public Table getTable(
        StructType schema, Transform[] partitioning, Map<String, String> options) {
      return TABLES.get(requireNonNull(options.get("id")));
    }
  }
}
