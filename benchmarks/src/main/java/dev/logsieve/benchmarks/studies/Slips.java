package dev.logsieve.benchmarks.studies;

import static java.util.stream.Collectors.joining;

import dev.logsieve.pipeline.engine.Engine;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Intersections that look alike and give different answers, on an input small enough to check. */
final class Slips {
  private static final List<String> RECORDS =
      List.of("{\"url\":\"a\"}", "{\"url\":\"a\"}", "{\"url\":\"b\"}", "{}");
  private static final List<String> CELLS = List.of("a", "a", "c", "");

  private Slips() {}

  static Notebook.Finding show(Engine engine) {
    SparkSession spark = engine.spark();
    Dataset<Row> records = spark.read().json(spark.createDataset(RECORDS, Encoders.STRING()));
    Dataset<Row> list = spark.createDataset(CELLS, Encoders.STRING()).toDF("url");
    JavaRDD<String> cells = engine.context().parallelize(CELLS);
    JavaRDD<String> present = urls(records.na().drop());
    // Jackson's path("url").asText() does the same as this fill.
    JavaRDD<String> filled = urls(records.na().fill(""));
    return new Notebook.Finding(
        "The usual slips, on the URLs a, a, b and a missing one, against the cells a, a, c and an"
            + " empty one",
        "Only a is shared. A comparison of programs that make these slips times different work.",
        List.of(
            List.of("program", "rows", "distinct URLs"),
            row("RDD.intersection", present.intersection(cells)),
            row("a join with no condition", urls(records.join(list))),
            row("an inner join", urls(records.join(list, "url"))),
            row("a missing URL as \"\"", filled.intersection(cells))));
  }

  private static JavaRDD<String> urls(Dataset<Row> rows) {
    return rows.javaRDD().map(row -> row.isNullAt(0) ? "null" : row.getString(0));
  }

  private static List<String> row(String program, JavaRDD<String> result) {
    List<String> urls = result.collect();
    return List.of(
        program,
        String.valueOf(urls.size()),
        urls.stream()
            .distinct()
            .sorted()
            .map(url -> url.isEmpty() ? "\"\"" : url)
            .collect(joining(", ")));
  }
}
