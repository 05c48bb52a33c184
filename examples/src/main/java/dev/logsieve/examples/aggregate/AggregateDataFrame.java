package dev.logsieve.examples.aggregate;

import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/**
 * Requests and bytes by host, with the DataFrame API. Spark pre-aggregates each partition itself.
 */
public final class AggregateDataFrame implements Function<Dataset<Row>, Dataset<Row>> {
  @Override
  public Dataset<Row> apply(Dataset<Row> logs) {
    return logs.groupBy("host")
        .agg(functions.count("*").as("requests"), functions.sum("bytes").as("bytes"));
  }
}
