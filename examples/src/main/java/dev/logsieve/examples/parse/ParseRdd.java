package dev.logsieve.examples.parse;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.function.Function;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** Adds each request's day with the RDD API. Spark sees only objects, so you declare the result. */
public final class ParseRdd implements Function<Dataset<Row>, Dataset<Row>> {
  @Override
  public Dataset<Row> apply(Dataset<Row> logs) {
    JavaRDD<Row> rows = logs.javaRDD().map(ParseRdd::withDay);
    StructType schema =
        StructType.fromDDL("time TIMESTAMP, url STRING, status INT, bytes BIGINT, dt DATE");
    return logs.sparkSession().createDataFrame(rows, schema);
  }

  private static Row withDay(Row request) {
    // Any field may be missing from a line, and is then null.
    Instant time = request.getAs("time");
    LocalDate day = time == null ? null : LocalDate.ofInstant(time, ZoneOffset.UTC);
    return RowFactory.create(
        time, request.getAs("url"), request.getAs("status"), request.getAs("bytes"), day);
  }
}
