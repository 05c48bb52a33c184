package dev.logsieve.intersect;

import static org.apache.spark.sql.functions.bool_or;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.explode;
import static org.apache.spark.sql.functions.lit;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The join in column expressions. Catalyst picks a broadcast or a shuffle, and handles skew. */
final class DataFrameIntersect implements Intersection {
  private final Dataset<Row> candidates;
  private final Dataset<Row> list;

  DataFrameIntersect(Dataset<Row> candidates, Dataset<Row> list) {
    this.candidates = candidates.withColumn("probe", explode(col("probes")));
    this.list = list;
  }

  @Override
  public Dataset<Row> keys() {
    return candidates.join(list, "probe", "left_semi").select("key").distinct();
  }

  @Override
  public Dataset<Row> sharedProbes() {
    return candidates.join(list, "probe", "left_semi").select("probe").distinct();
  }

  @Override
  public Dataset<Row> entries(Emit emit) {
    return list.join(candidates, "probe", joinType(emit)).select("entry").distinct();
  }

  @Override
  public Dataset<Row> records(Emit emit) {
    return candidates.join(list, "probe", joinType(emit)).select("line");
  }

  @Override
  public Dataset<Row> recordsByAnyProbe(Emit emit) {
    Dataset<Row> listed = list.distinct().withColumn("listed", lit(true));
    return candidates
        .join(listed, "probe", "left_outer")
        .groupBy("id", "line")
        .agg(bool_or(col("listed").isNotNull()).as("matched"))
        .where(col("matched").equalTo(emit.keepsMatches()))
        .select("line");
  }

  /** Unlike an inner join, neither repeats a row when the other side has its probe twice. */
  private static String joinType(Emit emit) {
    return emit.keepsMatches() ? "left_semi" : "left_anti";
  }
}
