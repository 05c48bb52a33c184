package dev.logsieve.reader.scan;

import static java.util.Objects.requireNonNull;

import dev.logsieve.reader.spark.PlanScan;
import dev.logsieve.reader.spark.PushdownRule;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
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
 * Any of logsieve's scans as a table of Spark's. Each is equal only to itself, or Spark would
 * answer a new load from an earlier one's cache.
 *
 * @param scans makes a scan's builder, given whether {@link PushdownRule} has approved an aggregate
 */
public record ScanTable(String name, StructType schema, Function<Boolean, ScanBuilder> scans)
    implements SupportsRead {
  /** The tables that are being loaded just now, by a random id. */
  private static final Map<String, ScanTable> TABLES = new ConcurrentHashMap<>();

  /** Spark's public API takes a table only by its provider's name, so this lends it to one. */
  public Dataset<Row> load(SparkSession spark) {
    String id = UUID.randomUUID().toString();
    TABLES.put(id, this);
    try {
      return spark
          .read()
          .format(Provider.class.getName())
          .option("id", id)
          .option(PlanScan.OPTION, true)
          .load();
    } finally {
      TABLES.remove(id);
    }
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_READ);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return scans.apply(PushdownRule.hasApproved(options));
  }

  /** What Spark instantiates by name. */
  public static final class Provider implements TableProvider {
    @Override
    public StructType inferSchema(CaseInsensitiveStringMap options) {
      return requireNonNull(TABLES.get(options.get("id"))).schema();
    }

    @Override
    public Table getTable(
        StructType schema, Transform[] partitioning, Map<String, String> options) {
      return requireNonNull(TABLES.get(options.get("id")));
    }
  }
}
