package dev.logsieve.run;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.Sandbox;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job cannot tell a spool from its own scan, whatever tasks the other jobs of the run choose. */
class SpoolTest extends Sandbox {
  private static final Map<String, String> QUERIES =
      Map.of(
          "above", "SELECT count_if(n > (SELECT avg(n) FROM logs)) AS v FROM logs",
          "sample",
              "SELECT sum(n) AS a, count(*) AS b FROM logs TABLESAMPLE (10 PERCENT) REPEATABLE (7)",
          "seeded", "SELECT sum(n * r) AS v FROM (SELECT n, int(rand(42) * 100) AS r FROM logs)",
          "order",
              "SELECT first(n) AS a, last(n) AS b, sum(hash(id, n)) AS c FROM (SELECT n,"
                  + " monotonically_increasing_id() AS id FROM logs)",
          "files",
              "SELECT f, s, l, sum(n) AS v FROM (SELECT input_file_name() AS f,"
                  + " input_file_block_start() AS s, input_file_block_length() AS l, n FROM logs)"
                  + " GROUP BY ALL",
          "none", "SELECT count(*) AS v FROM logs",
          "limit", "SELECT * FROM logs LIMIT 3");

  private static String numbers(int from, int count) {
    String padding = "x".repeat(900);
    return IntStream.range(from, from + count)
        .mapToObj(n -> json("{'n':" + n + ",'text':'" + padding + "'}\n"))
        .collect(joining());
  }

  /** The large file has several splits, and the small ones share a task. */
  @BeforeEach
  void writeInput() throws IOException {
    write("in/1", numbers(0, 20_000) + "oops\n");
    write("in/2.gz", gzip(numbers(20_000, 50)));
    write("in/3", "\n");
    write("in/4", numbers(30_000, 50));
  }

  /**
   * With small files, ingest's tasks differ from the queries' own. With large ones they are the
   * same, and a query reads directly.
   */
  @ParameterizedTest
  @ValueSource(strings = {"300KiB", "256MiB"})
  void eachQueryGivesWhatItGivesAlone(String fileSize) throws IOException {
    List<String> shared =
        List.of("--input=~/in", "--schema=n INT, text STRING", "--max-rejected=1", "--overwrite");
    String sized = "--set=ingest.file-size=" + fileSize;
    List<String> jobs =
        new ArrayList<>(
            List.of("--set=ingest.output=~/records", sized, "--set=query.format=jsonl"));
    QUERIES.forEach(
        (name, sql) ->
            jobs.addAll(
                List.of(
                    "--set=queries." + name + ".output=~/" + name,
                    "--set=queries." + name + ".sql=" + sql)));
    job("run", shared, jobs.toArray(String[]::new)).succeeded();

    for (Map.Entry<String, String> query : QUERIES.entrySet()) {
      job("query", shared, "--output=~/alone", "--format=jsonl", "--sql=" + query.getValue())
          .succeeded();
      assertThat(lines(query.getKey()))
          .as(query.getKey())
          .containsExactlyInAnyOrderElementsOf(lines("alone"));
      assertThat(counts(query.getKey())).isEqualTo(counts("alone"));
    }
    job("ingest", shared, "--output=~/alone", sized).succeeded();
    assertThat(files("records", "part-")).hasSameSizeAs(files("alone", "part-"));
    assertThat(ENGINE.spark().read().parquet(folder + "/records").select("n").distinct().count())
        .isEqualTo(read("records/_run.json").at("/output/rows").asLong())
        .isEqualTo(20_100);
  }

  @Test
  void aSpoolIsNotBroadcastForBeingSmallOnDisk() throws IOException {
    Set<String> stages = ConcurrentHashMap.newKeySet();
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onJobStart(SparkListenerJobStart job) {
            stages.add(String.valueOf(job.properties().getProperty("spark.job.tags")));
          }
        };
    ENGINE.context().sc().addSparkListener(listener);
    try {
      job(
              "run",
              List.of(
                  "--input=~/in",
                  "--schema=n INT",
                  "--max-rejected=1",
                  "--set=aggregate.output=~/total",
                  "--set=query.output=~/out",
                  "--set=spark.sql.adaptive.enabled=false",
                  "--set=query.sql=SELECT count(*) AS v FROM logs a JOIN logs b USING (n)"))
          .succeeded();
    } finally {
      ENGINE.context().sc().removeSparkListener(listener);
    }
    assertThat(stages).isNotEmpty().noneMatch(tags -> tags.contains("broadcast"));
  }

  /** Fails unless the active session is that of its rows. */
  public static final class Ambient implements UnaryOperator<Dataset<Row>> {
    @Override
    public Dataset<Row> apply(Dataset<Row> logs) {
      assertThat(SparkSession.active()).isSameAs(logs.sparkSession());
      return logs.selectExpr("count(n) AS v");
    }
  }

  @Test
  void aUsersClassRunsWithItsOwnSessionActive() throws IOException {
    job(
            "run",
            List.of(
                "--input=~/in",
                "--schema=n INT",
                "--max-rejected=1",
                "--format=jsonl",
                "--set=queries.a.output=~/out",
                "--set=queries.a.class=" + Ambient.class.getName(),
                "--set=queries.b.output=~/other",
                "--set=queries.b.sql=SELECT max(n) AS v FROM logs"))
        .succeeded();
    assertRows("{'v':20100}");
  }
}
