package dev.logsieve.aggregate;

import dev.logsieve.pipeline.job.Batches;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Aggregates one partition before anything is shuffled.
 *
 * <p>It pulls rows into a hash map until the map is full or the rows run out, hands the entries on,
 * and starts again. So its memory is bounded whatever the number of groups: a group that is flushed
 * twice simply has two partials, which the shuffle merges.
 *
 * <p>A key is the group's values, then one slot for each count_distinct. The group's own entry has
 * those slots null. Each distinct value is an entry too, with its slot filled and no totals, so the
 * shuffle removes the repeats and no set of values is ever held. See {@link #countDistinct}.
 */
final class LocalAggregation extends Batches<Tuple2<List<Object>, Partial>> {
  private static final Partial NO_TOTALS = new Partial(List.of());
  private static final int ENTRY_BYTES = 140;
  private static final int TOTAL_BYTES = 40;

  private final Iterator<Row> rows;
  private final Aggregation query;
  private final int[] groups;
  private final Total[] totals;

  /** Reused for every lookup, and copied only for a new entry. */
  private final List<Object> key;

  private Map<List<Object>, Partial> entries = new HashMap<>();
  private long bytes;

  LocalAggregation(Iterator<Row> rows, Aggregation query) {
    this.rows = rows;
    this.query = query;
    this.groups = query.groups().stream().mapToInt(Integer::intValue).toArray();
    this.totals = query.totals().toArray(Total[]::new);
    this.key = Arrays.asList(new Object[groups.length + query.distincts().size()]);
    if (groups.length == 0) {
      // As in SQL, a total over everything has its row even if there is nothing to count.
      entry(query.totals());
    }
  }

  @Override
  protected Iterator<Tuple2<List<Object>, Partial>> nextBatch() {
    while (bytes < query.localMemory() && rows.hasNext()) {
      add(rows.next());
    }
    Map<List<Object>, Partial> full = entries;
    entries = new HashMap<>();
    bytes = 0;
    return IteratorUtils.transformedIterator(
        full.entrySet().iterator(), entry -> new Tuple2<>(entry.getKey(), entry.getValue()));
  }

  private void add(Row row) {
    for (int index = 0; index < groups.length; index++) {
      key.set(index, row.get(groups[index]));
    }
    Partial partial = entry(query.totals());
    int slot = groups.length;
    for (int index = 0; index < totals.length; index++) {
      Object value = totals[index].valueIn(row);
      if (totals[index].kind() == Total.Kind.COUNT_DISTINCT) {
        key.set(slot, value);
        entry(List.of());
        key.set(slot++, null);
      } else if (value != null) {
        int growth = partial.add(index, value);
        bytes += growth;
      }
    }
  }

  private Partial entry(List<Total> itsTotals) {
    Partial partial = entries.get(key);
    if (partial == null) {
      partial = itsTotals.isEmpty() ? NO_TOTALS : new Partial(itsTotals);
      entries.put(new ArrayList<>(key), partial);
      bytes += ENTRY_BYTES + (long) TOTAL_BYTES * itsTotals.size();
      key.forEach(value -> bytes += weight(value));
    }
    return partial;
  }

  /** About how many bytes a value takes on the heap. */
  static int weight(@Nullable Object value) {
    return value == null ? 0 : value instanceof String text ? 48 + 2 * text.length() : 32;
  }

  /** Once the repeats are gone, turns a distinct value's entry into a count of 1 for its group. */
  static Tuple2<List<Object>, Partial> countDistinct(
      List<Object> key, Partial partial, Aggregation query) {
    for (int slot = query.groups().size(); slot < key.size(); slot++) {
      if (key.get(slot) != null) {
        Partial one = new Partial(query.totals());
        one.add(query.distincts().get(slot - query.groups().size()), true);
        List<Object> group = new ArrayList<>(key);
        group.set(slot, null);
        return new Tuple2<>(group, one);
      }
    }
    return new Tuple2<>(key, partial);
  }
}
