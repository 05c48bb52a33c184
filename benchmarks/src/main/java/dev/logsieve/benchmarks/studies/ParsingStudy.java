package dev.logsieve.benchmarks.studies;

import dev.logsieve.benchmarks.bench.Bench;
import dev.logsieve.compare.Arm;
import dev.logsieve.examples.parse.ParseDataFrame;
import dev.logsieve.examples.parse.ParseDataset;
import dev.logsieve.examples.parse.ParseRdd;
import java.io.IOException;
import java.nio.file.Files;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Ranks the four parsers of the examples, beside Spark's own reader and logsieve's scan. */
final class ParsingStudy implements Study {
  private static final String SCHEMA = "time TIMESTAMP, url STRING, status INT, bytes BIGINT";

  @Override
  public String name() {
    return "parsing";
  }

  @Override
  public String claim() {
    return "Parsing JSON from text is faster than spark.read.json.";
  }

  @Override
  public void run(Lab lab) throws IOException {
    String logs = lab.accessLog(0.1);
    String sql = Files.readString(Bench.ROOT.resolve("examples/parse.sql"));
    lab.race(
        "Four fields of each line, to Parquet",
        arm(
            lab,
            "rdd",
            "Jackson in mapPartitions",
            spark -> ParseRdd.parse(spark, spark.sparkContext().textFile(logs, 1).toJavaRDD())),
        arm(
            lab,
            "dataframe",
            "from_json",
            spark -> ParseDataFrame.parse(spark.read().textFile(logs))),
        arm(
            lab,
            "dataset",
            "Jackson, to typed objects",
            spark -> ParseDataset.parse(spark.read().textFile(logs)).toDF()),
        arm(
            lab,
            "sql",
            "from_json in SQL",
            spark -> {
              spark.read().text(logs).createOrReplaceTempView("lines");
              return spark.sql(sql);
            }),
        arm(
            lab,
            "read-json",
            "spark.read.json with a schema",
            spark -> spark.read().schema(SCHEMA).json(logs)),
        arm(
            lab,
            "read-json-infer",
            "spark.read.json with an inference pass",
            spark -> spark.read().json(logs)),
        arm(
            lab,
            "logsieve",
            "logsieve's data source",
            spark -> spark.read().format("logsieve").schema(SCHEMA).load(logs)));
  }

  /** The casts change nothing, except where Spark has inferred other types. */
  private static Arm arm(
      Lab lab, String name, String description, Function<SparkSession, Dataset<Row>> parse) {
    return lab.arm(
        name,
        description,
        engine ->
            parse
                .apply(engine.spark())
                .selectExpr("timestamp(time) AS time", "url", "int(status) AS status", "bytes"));
  }
}
