package dev.logsieve.benchmarks.studies;

import dev.logsieve.pipeline.engine.Engine;
import java.util.List;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** The ways into and out of an RDD that several studies share. */
final class Rdds {
  private Rdds() {}

  static JavaRDD<String> lines(Engine engine, String path) {
    return engine.context().textFile(path, engine.cores());
  }

  /** One row, with the sum. */
  static Dataset<Row> sum(Engine engine, JavaRDD<Long> numbers) {
    JavaRDD<Row> sums =
        numbers.mapPartitions(
            partition -> {
              long sum = 0;
              while (partition.hasNext()) {
                sum += partition.next();
              }
              return List.of(RowFactory.create(sum)).iterator();
            });
    return table(engine, sums, "part BIGINT").selectExpr("sum(part) AS total");
  }

  static Dataset<Row> totals(Engine engine, JavaPairRDD<String, Long> totals) {
    return table(
        engine,
        totals.map(pair -> RowFactory.create(pair._1(), pair._2())),
        "key STRING, total BIGINT");
  }

  static Dataset<Row> table(Engine engine, JavaRDD<Row> rows, String schema) {
    return engine.spark().createDataFrame(rows, StructType.fromDDL(schema));
  }
}
