package dev.logsieve.intersect;

import dev.logsieve.pipeline.error.Words;
import dev.logsieve.pipeline.job.SqlText;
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
    list.createOrReplaceTempView("list");
    query("probes", Map.of()).createOrReplaceTempView("probes");
  }

  @Override
  public Dataset<Row> keys() {
    return query("keys", Map.of());
  }

  @Override
  public Dataset<Row> sharedProbes() {
    return query("shared-probes", Map.of());
  }

  @Override
  public Dataset<Row> entries(Emit emit) {
    return query(Words.label(emit), Map.of());
  }

  @Override
  public Dataset<Row> records(Emit emit) {
    return query(Words.label(emit), Map.of());
  }

  @Override
  public Dataset<Row> recordsByAnyProbe(Emit emit) {
    return query("records-by-any-probe", Map.of("matched", emit.keepsMatches()));
  }

  private Dataset<Row> query(String name, Map<String, Object> parameters) {
    return spark.sql(SqlText.load(SqlIntersect.class, "intersect.sql", name), parameters);
  }
}
