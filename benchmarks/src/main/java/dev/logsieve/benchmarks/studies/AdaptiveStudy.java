package dev.logsieve.benchmarks.studies;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.spark.Plans;
import dev.logsieve.reader.error.Messages;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A join in which nine rows in ten have one key, so that one task gets them all. */
final class AdaptiveStudy implements Study {
  private static final int BYTES_PER_ROW = 1000;
  private static final String ADAPTIVE = "spark.sql.adaptive.";

  @Override
  public String name() {
    return "adaptive";
  }

  @Override
  public String claim() {
    return "Adaptive execution fixes a skewed join.";
  }

  @Override
  public void run(Lab lab) throws IOException {
    long rows = lab.bytes(1) / BYTES_PER_ROW;
    lab.notes()
        .fact("input", Messages.number(rows) + " rows joined with " + Messages.number(rows / 10));
    lab.race(
        "A skewed join",
        lab.arm("on", "the default", engine -> join(engine, rows, Map.of())),
        lab.arm(
            "no-skew-join",
            "adaptive, but it may not split a partition",
            engine -> join(engine, rows, Map.of(ADAPTIVE + "skewJoin.enabled", "false"))),
        lab.arm(
            "off",
            ADAPTIVE + "enabled = false",
            engine -> join(engine, rows, Map.of(ADAPTIVE + "enabled", "false"))));

    // Only a plan that has run shows what adaptive execution did to it.
    Dataset<Row> ran = join(lab.engine(), rows, Map.of());
    ran.collectAsList();
    boolean split = Plans.of(ran).contains("skew=true");
    lab.notes()
        .add(
            new Notebook.Finding(
                "The final plan",
                split
                    ? "Spark split the skewed partition."
                    : "Spark did not split the skewed partition.",
                List.of(List.of("arm", "skew join"), List.of("on", split ? "yes" : "no"))));
  }

  private static Dataset<Row> join(Engine engine, long rows, Map<String, String> settings) {
    SparkSession spark = engine.session(settings).spark();
    // Spark's thresholds suit a cluster's data. These keep the case the same at every size.
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
    spark.conf().set(ADAPTIVE + "skewJoin.skewedPartitionThresholdInBytes", rows);
    spark.conf().set(ADAPTIVE + "advisoryPartitionSizeInBytes", rows);
    Dataset<Row> events =
        spark
            .range(0, rows, 1, 8)
            .selectExpr("if(id % 10 = 0, id DIV 10, 0) AS user", "xxhash64(id) AS event");
    Dataset<Row> users = spark.range(rows / 10).selectExpr("id AS user", "md5(string(id)) AS name");
    return events.join(users, "user").selectExpr("sum(crc32(concat(name, event))) AS checksum");
  }
}
