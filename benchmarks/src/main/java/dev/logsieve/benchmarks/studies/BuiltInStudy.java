package dev.logsieve.benchmarks.studies;

import static org.apache.spark.sql.functions.col;

import java.io.IOException;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/** Catalyst cannot see into Java code, and must turn each value into an object for it. */
final class BuiltInStudy implements Study {
  @Override
  public String name() {
    return "built-in";
  }

  @Override
  public String claim() {
    return "Built-in functions beat UDFs, and column filters beat typed lambdas.";
  }

  @Override
  public void run(Lab lab) throws IOException {
    String table = lab.accessTable(1);
    Column builtIn = functions.substring_index(col("url"), "?", 1);
    UDF1<String, String> cut = url -> StringUtils.substringBefore(url, "?");
    Column udf = functions.udf(cut, DataTypes.StringType).apply(col("url"));
    lab.race(
        "Cutting the query off a URL",
        lab.arm(
            "built-in", "substring_index", engine -> checksum(Visit.read(engine, table), builtIn)),
        lab.arm(
            "udf", "the same in a Java UDF", engine -> checksum(Visit.read(engine, table), udf)));

    FilterFunction<Visit> isError = visit -> visit.getStatus() >= 500;
    lab.race(
        "Keeping the server errors",
        lab.arm(
            "column",
            "status >= 500",
            engine ->
                checksum(Visit.read(engine, table).filter(col("status").geq(500)), col("bytes"))),
        lab.arm(
            "lambda",
            "visit -> visit.getStatus() >= 500",
            engine -> checksum(Visit.read(engine, table).filter(isError), col("bytes"))));
  }

  private static Dataset<Row> checksum(Dataset<Visit> visits, Column value) {
    return visits.agg(functions.sum(functions.hash(value)).as("checksum"));
  }
}
