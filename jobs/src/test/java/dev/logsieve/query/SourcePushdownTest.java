package dev.logsieve.query;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.Sandbox;
import java.io.IOException;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The data source gives the same rows with its filters and aggregates on and off. */
class SourcePushdownTest extends Sandbox {
  private final SparkSession spark =
      ENGINE.session(Map.of("spark.sql.shuffle.partitions", "2")).spark();

  @ParameterizedTest
  @CsvSource({"true, Europe/London", "false, Africa/Monrovia"})
  void inEitherModeAndAnyZone(boolean isAnsi, String zone) throws IOException {
    write("in", PushdownCases.records(zone.hashCode()));
    spark.conf().set("spark.sql.ansi.enabled", isAnsi);
    spark.conf().set("spark.sql.session.timeZone", zone);
    PushdownCases.ALL.forEach(query -> PushdownCases.checkSource(spark, folder.toString(), query));
  }

  private void view(String schema, String folders) {
    spark
        .read()
        .format("logsieve")
        .schema(schema)
        .option("timeZone", "UTC")
        .option("folderColumns", folders)
        .load(folder.toString())
        .createOrReplaceTempView("logs");
  }

  @Test
  void aCountOverNoFolderIsZero() throws IOException {
    write("part=1/in", "{\"n\":1}\n");
    view("n INT", "part INT");
    assertThat(spark.sql("SELECT count(*), sum(n) FROM logs WHERE part = 2").first().mkString("|"))
        .isEqualTo("0|null");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "dev.logsieve.reader.spark.PushdownRule"})
  void aTimeFunctionKeepsItsZoneIfTheSessionsChanges(String excludedRule) throws IOException {
    spark.conf().set("spark.sql.optimizer.excludedRules", excludedRule);
    write("part=1/in", "{\"t\":\"2026-01-01T10:00:00Z\"}\n");
    view("t TIMESTAMP", "part INT");
    spark.conf().set("spark.sql.session.timeZone", "Asia/Tokyo");
    Dataset<Row> hours = spark.sql("SELECT hour(t), count(*) FROM logs GROUP BY 1");
    spark.conf().set("spark.sql.session.timeZone", "UTC");
    assertThat(hours.first().getInt(0)).isEqualTo(19);
  }

  @Test
  void manyGroupsPassThroughAFullTable() throws IOException {
    write(
        "part=1/in",
        IntStream.range(0, 500_000)
            .mapToObj(n -> "{\"n\":" + n % 400_000 + "}\n")
            .collect(joining()));
    spark
        .read()
        .format("logsieve")
        .schema("n STRING")
        .option("splitSize", "1GiB")
        .load(folder.toString())
        .createOrReplaceTempView("logs");
    assertThat(
            PushdownCases.sorted(
                spark.sql(
                    "SELECT c, count(*) AS k FROM (SELECT n, count(*) AS c FROM logs GROUP BY n)"
                        + " GROUP BY c")))
        .containsExactly("{\"c\":1,\"k\":300000}", "{\"c\":2,\"k\":100000}");
  }
}
