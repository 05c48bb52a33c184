package dev.logsieve.intersect;

import dev.logsieve.intersect.list.ListFormat;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.settings.SparkSettings;
import dev.logsieve.reader.scan.Counts;
import java.util.HashMap;
import java.util.Map;

/**
 * Fits Spark's join to text keys that are nearly all distinct.
 *
 * <p>URLs share long beginnings, so they sort slowly, and a hash join is much quicker. But a hash
 * table cannot spill, and Spark judges a partition by its compressed size, which for URLs may be a
 * fiftieth of the table's. So the list is hashed only in partitions that are sized here, from the
 * bytes and rows that were counted. The candidates, whose size nobody knows, are never hashed.
 */
final class JoinSettings {
  /** What a row takes in Spark's hash table, besides two copies of its key. */
  private static final int ROW_OVERHEAD_BYTES = 120;

  /** Several small tables for each core miss the cache less than one large one. */
  private static final long LARGEST_TABLE = 128L << 20;

  private static final String HASH_THRESHOLD =
      "spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold";

  private static final String MERGING = "spark.sql.adaptive.coalescePartitions.enabled";

  private JoinSettings() {}

  /** {@code listIsLookedUp} says that the only join is a semi or an anti join against the list. */
  static Map<String, String> of(Engine engine, Counts list, Emit emit, boolean listIsLookedUp) {
    Map<String, String> settings = new HashMap<>(SparkSettings.FEW_ROWS_PER_GROUP);
    long room = engine.heapPerTask() / 4;
    long table =
        2 * list.tally(ListFormat.KEY_BYTES) + ROW_OVERHEAD_BYTES * list.tally(ListFormat.ENTRIES);
    long partitions = table / Math.max(1, Math.min(room, LARGEST_TABLE)) + 1;
    long merged = Math.min(64L << 20, engine.heapPerTask() / 24);
    long even = Math.max(4L << 20, list.bytes() / (5L * engine.cores()));
    settings.put(
        "spark.sql.adaptive.advisoryPartitionSizeInBytes",
        String.valueOf(emit.isRecords() ? merged : Math.min(merged, even)));
    boolean whole = table <= room;
    boolean inParts =
        !engine.isChosen(Engine.SHUFFLE_PARTITIONS)
            && !engine.isChosen(MERGING)
            && partitions <= Engine.MOST_REDUCERS;
    if (listIsLookedUp && (whole || inParts)) {
      settings.put(HASH_THRESHOLD, String.valueOf(Long.MAX_VALUE));
      if (!whole) {
        settings.put(
            Engine.SHUFFLE_PARTITIONS, String.valueOf(Math.max(partitions, engine.reducers())));
        settings.put(MERGING, "false");
      }
    }
    return settings;
  }
}
