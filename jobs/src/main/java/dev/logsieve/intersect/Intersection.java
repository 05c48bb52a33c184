package dev.logsieve.intersect;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * The exact join, which each strategy writes in its own API. It starts from two tables.
 *
 * <pre>
 * candidates (id, join_key, key, line)   the join keys of records that passed the filter
 * list       (join_key, entry, list)     the list, of any size, with repeats
 * </pre>
 */
interface Intersection {
  /** Each distinct key that has a join key in the list. */
  Dataset<Row> keys();

  /** Each distinct join key that both tables have. Where a key is its own, this saves a shuffle. */
  Dataset<Row> sharedJoinKeys();

  /** Each distinct entry whose join key is among the candidates'. */
  Dataset<Row> entries();

  /** Each distinct {@code entry}, and whether it {@code matched}. */
  Dataset<Row> markedEntries();

  /** Each line whose one join key is, or is not, in the list. */
  Dataset<Row> records(Emit emit);

  /**
   * As {@link #records}, where a line has several join keys. It comes out once however many match.
   */
  Dataset<Row> recordsByAnyKey(Emit emit);

  /** Key, list, entry and line, for each candidate and each distinct entry with its join key. */
  Dataset<Row> matches();

  /** List, entry and the number of its candidates, for each distinct entry that has any. */
  Dataset<Row> entryCounts();
}
