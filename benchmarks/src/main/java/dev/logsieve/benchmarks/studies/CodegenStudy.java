package dev.logsieve.benchmarks.studies;

import dev.logsieve.pipeline.engine.Engine;
import java.io.IOException;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/** Whole-stage code generation fuses a stage's operators into one loop. */
final class CodegenStudy implements Study {
  @Override
  public String name() {
    return "codegen";
  }

  @Override
  public String claim() {
    return "Whole-stage code generation makes queries much faster.";
  }

  @Override
  public void run(Lab lab) throws IOException {
    String table = lab.accessTable(1);
    lab.race(
        "A filter and an aggregation",
        lab.arm("on", "the default", engine -> query(engine, table)),
        lab.arm(
            "off",
            "spark.sql.codegen.wholeStage = false",
            engine ->
                query(engine.session(Map.of("spark.sql.codegen.wholeStage", "false")), table)));
  }

  private static Dataset<Row> query(Engine engine, String table) {
    return engine
        .spark()
        .read()
        .parquet(table)
        .where("bytes > 1000 AND method != 'HEAD'")
        .groupBy("host", "status")
        .agg(
            functions.count("*").as("requests"),
            functions.sum("bytes").as("bytes"),
            functions.max("seconds").as("slowest"));
  }
}
