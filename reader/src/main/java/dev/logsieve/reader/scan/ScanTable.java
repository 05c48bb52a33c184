package dev.logsieve.reader.scan;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * The jobs' way in: a scan that is already planned, as a DataFrame.
 *
 * <p>It offers no column pruning and no filter pushdown. A job's settings fix which fields are
 * read, so its rejects cannot depend on the plan that Spark happens to choose.
 */
public record ScanTable(BatchScan scan) implements SupportsRead {
  private static final Handover<Table> TABLES = new Handover<>();

  /** Any table that exists only as an object. */
  public static Dataset<Row> load(SparkSession spark, Table table) {
    return TABLES.lend(
        table, id -> spark.read().format(Provider.class.getName()).option("id", id).load());
  }

  @Override
  public String name() {
    return scan.name();
  }

  @Override
  @SuppressWarnings("deprecation") // Its successor does not replace it in Spark 3.5.
  public StructType schema() {
    return scan.readSchema();
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_READ);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return () -> scan;
  }

  /** What Spark instantiates by name. */
  public static final class Provider implements TableProvider {
    @Override
    @SuppressWarnings("deprecation") // As above.
    public StructType inferSchema(CaseInsensitiveStringMap options) {
      return TABLES.get(requireNonNull(options.get("id"))).schema();
    }

    @Override
    public Table getTable(
        StructType schema, Transform[] partitioning, Map<String, String> options) {
      return TABLES.get(requireNonNull(options.get("id")));
    }
  }
}
