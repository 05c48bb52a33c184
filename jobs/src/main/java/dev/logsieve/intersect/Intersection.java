package dev.logsieve.intersect;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * The exact join, which each strategy writes in its own API. It starts from two tables, and each
 * method gives one column.
 *
 * <pre>
 * candidates (id, probes, key, line)   the records that passed the filter
 * list       (probe, entry)            the list, of any size, with repeats
 * </pre>
 */
interface Intersection {
  /** Each distinct key that has a probe in the list. */
  Dataset<Row> keys();

  /**
   * Each distinct probe that both tables have. Where a key is its own probe, this saves a shuffle.
   */
  Dataset<Row> sharedProbes();

  /** Each distinct entry whose probe is, or is not, among the candidates'. */
  Dataset<Row> entries(Emit emit);

  /** Each line whose one probe is, or is not, in the list. */
  Dataset<Row> records(Emit emit);

  /** The same where a line has several probes, and must come out once however many match. */
  Dataset<Row> recordsByAnyProbe(Emit emit);
}
