package dev.logsieve.reader.source;

import dev.logsieve.reader.scan.ScanTable;
import dev.logsieve.reader.spark.PushdownRule;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.Function1;
import scala.runtime.BoxedUnit;

/**
 * For {@code spark.sql.extensions}. It lets the scan of {@code format("logsieve")} take over
 * aggregates as well as filters. The data source works without it, and gives the same rows.
 */
public final class LogsieveExtension implements Function1<SparkSessionExtensions, BoxedUnit> {
  /** Spark makes one by the class's name. */
  public LogsieveExtension() {}

  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    return PushdownRule.install(extensions, ScanTable.class);
  }
}
