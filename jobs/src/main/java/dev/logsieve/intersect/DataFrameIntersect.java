package dev.logsieve.intersect;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/**
 * The join in column expressions. Catalyst picks a broadcast or a shuffle, and handles skew. Unlike
 * an inner join, a semi or an anti join repeats no row when the other side has its key twice.
 */
record DataFrameIntersect(Dataset<Row> candidates, Dataset<Row> list) implements Intersection {
  static Dataset<Row> lines(Dataset<Row> candidates) {
    return candidates.select("line");
  }

  @Override
  public Dataset<Row> keys() {
    return candidates.join(list, "join_key", "left_semi").select("key").distinct();
  }

  @Override
  public Dataset<Row> sharedJoinKeys() {
    return candidates.join(list, "join_key", "left_semi").select("join_key").distinct();
  }

  @Override
  public Dataset<Row> entries() {
    return list.join(candidates, "join_key", "left_semi").select("entry").distinct();
  }

  @Override
  public Dataset<Row> markedEntries() {
    return mark(list, candidates).select("entry", "matched").distinct();
  }

  @Override
  public Dataset<Row> records(Emit emit) {
    return candidates
        .join(list, "join_key", emit.keepsMatches() ? "left_semi" : "left_anti")
        .select("line");
  }

  @Override
  public Dataset<Row> recordsByAnyKey(Emit emit) {
    return mark(candidates, list)
        .groupBy("id")
        .agg(
            functions.first("line", true).as("line"),
            functions.bool_or(col("matched")).as("matched"))
        .where(col("matched").equalTo(emit.keepsMatches()))
        .select("line");
  }

  @Override
  public Dataset<Row> matches() {
    return candidates.join(list.distinct(), "join_key").select("key", "list", "entry", "line");
  }

  /** Counting first leaves one row of a popular key to join. */
  @Override
  public Dataset<Row> entryCounts() {
    return list.join(candidates.groupBy("join_key").count(), "join_key")
        .select("list", "entry", "count")
        .distinct();
  }

  /** Each row, with whether its join key is among the others'. */
  private static Dataset<Row> mark(Dataset<Row> rows, Dataset<Row> others) {
    Dataset<Row> found = others.select("join_key").distinct().withColumn("found", lit(true));
    return rows.join(found, "join_key", "left_outer")
        .withColumn("matched", col("found").isNotNull());
  }
}
