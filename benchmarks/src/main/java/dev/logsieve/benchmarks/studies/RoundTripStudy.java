package dev.logsieve.benchmarks.studies;

import dev.logsieve.pipeline.engine.Engine;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/** Each trip turns every row into objects and back, and ends what Catalyst can optimize at once. */
final class RoundTripStudy implements Study {
  private static final List<UnaryOperator<Dataset<Row>>> STEPS =
      List.of(
          visits -> visits.where("status < 500"),
          visits -> visits.selectExpr("host", "bytes DIV 1024 AS kibibytes"),
          visits -> visits.groupBy("host").agg(functions.sum("kibibytes").as("total")));

  @Override
  public String name() {
    return "round-trip";
  }

  @Override
  public String claim() {
    return "Going to an RDD and back is costly.";
  }

  @Override
  public void run(Lab lab) throws IOException {
    String table = lab.accessTable(1);
    lab.race(
        "A filter, a projection and a sum",
        lab.arm("dataframe", "stays a DataFrame", engine -> steps(engine, table, rows -> rows)),
        lab.arm(
            "round-trips",
            "goes to an RDD and back after each step",
            engine ->
                steps(
                    engine,
                    table,
                    rows -> engine.spark().createDataFrame(rows.javaRDD(), rows.schema()))));
  }

  private static Dataset<Row> steps(
      Engine engine, String table, UnaryOperator<Dataset<Row>> afterEach) {
    Dataset<Row> rows = Visit.read(engine, table).toDF();
    for (UnaryOperator<Dataset<Row>> step : STEPS) {
      rows = afterEach.apply(step.apply(rows));
    }
    return rows;
  }
}
