package dev.logsieve.intersect;

import dev.logsieve.pipeline.job.SqlText;
import dev.logsieve.reader.error.Messages;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The join in SQL text: see intersect.sql. */
final class SqlIntersect implements Intersection {
  private final SparkSession spark;

  SqlIntersect(Dataset<Row> candidates, Dataset<Row> list) {
    spark = candidates.sparkSession();
    candidates.createOrReplaceTempView("candidates");
    list.createOrReplaceTempView("listed");
  }

  static Dataset<Row> lines(Dataset<Row> candidates) {
    candidates.createOrReplaceTempView("candidates");
    return candidates
        .sparkSession()
        .sql(SqlText.load(SqlIntersect.class, "intersect.sql", "lines"));
  }

  @Override
  public Dataset<Row> keys() {
    return query("keys", Map.of());
  }

  @Override
  public Dataset<Row> sharedJoinKeys() {
    return query("shared-join-keys", Map.of());
  }

  @Override
  public Dataset<Row> entries() {
    return query("entries", Map.of());
  }

  @Override
  public Dataset<Row> markedEntries() {
    return query("marked-entries", Map.of());
  }

  @Override
  public Dataset<Row> matches() {
    return query("matches", Map.of());
  }

  @Override
  public Dataset<Row> entryCounts() {
    return query("entry-counts", Map.of());
  }

  @Override
  public Dataset<Row> records(Emit emit) {
    return query(Messages.label(emit), Map.of());
  }

  @Override
  public Dataset<Row> recordsByAnyKey(Emit emit) {
    return query("records-by-any-key", Map.of("matched", emit.keepsMatches()));
  }

  private Dataset<Row> query(String name, Map<String, Object> parameters) {
    return spark.sql(SqlText.load(SqlIntersect.class, "intersect.sql", name), parameters);
  }
}
