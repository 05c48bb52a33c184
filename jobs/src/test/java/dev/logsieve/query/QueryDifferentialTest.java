package dev.logsieve.query;

import dev.logsieve.Sandbox;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Reading fewer fields, and working inside the scan, change no result. The oracle is Spark's own
 * JSON reader.
 */
class QueryDifferentialTest extends Sandbox {
  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void aQueryGivesTheRowsThatItGivesOverSparksReader(long seed) throws IOException {
    RandomQueries random = new RandomQueries(seed);
    String schema = random.schema().toDDL();
    write("in", random.records(60));
    SparkSession spark = ENGINE.session(Map.of()).spark();
    // The steps that catch these rows change what the optimizer can prune.
    previewRows = 1;
    SoftAssertions softly = new SoftAssertions();
    List<String> queries = random.queries();
    List<String> together = new ArrayList<>(List.of("--set=ingest.output=~/records"));
    for (int index = 0; index < queries.size(); index++) {
      together.add("--set=queries.q" + index + ".output=~/q" + index);
      together.add("--set=queries.q" + index + ".sql=" + queries.get(index));
    }
    job("run", List.of("--input=~/in", "--schema=" + schema), together.toArray(String[]::new))
        .succeeded();
    for (int index = 0; index < queries.size(); index++) {
      String sql = queries.get(index);
      List<String> expected = rows(spark, "json", schema, sql);
      softly
          .assertThat(rows(spark, "logsieve", schema, sql))
          .as("the data source: " + sql)
          .isEqualTo(expected);
      typed("query", schema, "--format=parquet", "--sql=" + sql).succeeded();
      softly.assertThat(stored(spark, "out")).as("query: " + sql).isEqualTo(expected);
      softly.assertThat(stored(spark, "q" + index)).as("run: " + sql).isEqualTo(expected);
    }
    softly.assertAll();
  }

  private List<String> rows(SparkSession spark, String format, String schema, String sql) {
    spark.read().format(format).schema(schema).load(folder + "/in").createOrReplaceTempView("logs");
    return sorted(spark.sql(sql));
  }

  private List<String> stored(SparkSession spark, String output) {
    return sorted(spark.read().parquet(folder + "/" + output));
  }

  private static List<String> sorted(Dataset<Row> rows) {
    return rows.collectAsList().stream().map(Row::json).sorted().toList();
  }
}
