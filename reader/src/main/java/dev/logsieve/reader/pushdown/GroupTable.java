package dev.logsieve.reader.pushdown;

import dev.logsieve.reader.rows.Schemas;
import dev.logsieve.reader.scan.Cell;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * Merges the partial aggregates of equal groups. They stay in the order in which the groups first
 * came.
 */
final class GroupTable {
  private static final int FIRST_SLOTS = 64;

  /** More groups than this no longer fit the processor's cache. */
  private static final int CACHED_GROUPS = 4096;

  /** How many words of entries have their groups fetched together. */
  static final int BATCH_WORDS = 512;

  final Entries groups = new Entries();

  private final boolean isFinal;
  private final DataType[] types;

  /**
   * In a final table, how many times 2^64 a sum has lost by overflowing, by its word's position.
   */
  private final Map<Integer, Long> carries = new HashMap<>();

  private final int keyWords;
  private final int fixedWords;
  private final long keyFlags;

  /** The flags of the totals that are null until they get a value. */
  private final long emptyFlags;

  // The columns of each kind of total. Each kind has a loop of its own, so that nothing is chosen
  // for each record.
  private final int[] wholeSums;
  private final int[] doubleSums;
  private final Extreme[] extremes;

  /**
   * Open addressing. A slot has a group's hash in its high half, and its position plus 1 in the
   * low.
   */
  private long[] slots = new long[FIRST_SLOTS];

  private int count;

  /** Keeps the compiler from dropping the reads of {@link #prefetch}. */
  @SuppressWarnings("UnusedVariable")
  private long prefetched;

  /** {@code direction} is 1 for a MAX and -1 for a MIN. */
  private record Extreme(int column, Cell.Kind kind, int direction) {}

  /** For a table whose groups are handed on as entries. A group whose sum overflows has several. */
  GroupTable(Grouping grouping) {
    this(grouping, false);
  }

  /** With {@code isFinal}, each group has one entry, and is read by {@link #finalValues}. */
  GroupTable(Grouping grouping, boolean isFinal) {
    this.isFinal = isFinal;
    types =
        Stream.of(grouping.schema().fields()).map(StructField::dataType).toArray(DataType[]::new);
    int keys = grouping.keys().size();
    keyWords = Entries.COLUMNS + keys;
    fixedWords = Entries.COLUMNS + grouping.width();
    keyFlags = keys == 0 ? 0 : -1L >>> (Long.SIZE - keys);
    emptyFlags =
        IntStream.of(grouping.columns(total -> total.function() != Grouping.Function.COUNT))
            .mapToLong(column -> 1L << column)
            .sum();
    wholeSums = grouping.columns(total -> !total.isExtreme() && Schemas.isWhole(total.type()));
    doubleSums = grouping.columns(total -> !total.isExtreme() && !Schemas.isWhole(total.type()));
    extremes =
        IntStream.of(grouping.columns(Grouping.Total::isExtreme))
            .mapToObj(
                column -> {
                  Grouping.Total total = grouping.totals().get(column - keys);
                  return new Extreme(
                      column,
                      Cell.kindOf(total.type()),
                      total.function() == Grouping.Function.MAX ? 1 : -1);
                })
            .toArray(Extreme[]::new);
  }

  int count() {
    return count;
  }

  void clear() {
    if (count > 0) {
      Arrays.fill(slots, 0);
    }
    groups.size = 0;
    count = 0;
    carries.clear();
  }

  void mergeAll(Entries entries) {
    for (int entry = 0; entry < entries.size; ) {
      int end = Math.min(entries.size, entry + BATCH_WORDS);
      if (count > CACHED_GROUPS) {
        prefetch(entries, entry, end);
      }
      for (; entry < end; entry += entries.length(entry)) {
        merge(entries, entry);
      }
    }
  }

  /**
   * A read from memory takes as long as scanning a line. Reads that follow each other closely wait
   * together.
   */
  private void prefetch(Entries entries, int start, int end) {
    long read = 0;
    for (int entry = start; entry < end; entry += entries.length(entry)) {
      read += slots[entries.hash(entry) & (slots.length - 1)];
    }
    for (int entry = start; entry < end; entry += entries.length(entry)) {
      int group = Math.max(0, (int) slots[entries.hash(entry) & (slots.length - 1)] - 1);
      read += groups.words[group] + groups.words[group + fixedWords - 1];
    }
    prefetched = read;
  }

  private void merge(Entries entries, int entry) {
    int hash = entries.hash(entry);
    int slot = hash & (slots.length - 1);
    for (long found = slots[slot]; found != 0; found = slots[slot]) {
      int group = (int) found - 1;
      if ((int) (found >>> Integer.SIZE) == hash && hasSameKeys(group, entries, entry)) {
        if (!wouldOverflow(group, entries.words, entry)) {
          addTotals(group, entries.words, entry);
        } else if (isFinal) {
          noteCarries(group, entries.words, entry);
          addTotals(group, entries.words, entry);
        } else {
          // Spark then adds this entry by itself, and fails or wraps around as it would have.
          groups.add(entries, entry);
          slots[slot] = slotOf(hash, emptied(groups.add(entries, entry)));
        }
        return;
      }
      slot = (slot + 1) & (slots.length - 1);
    }
    slots[slot] = slotOf(hash, groups.add(entries, entry));
    if (2 * ++count > slots.length) {
      growSlots();
    }
  }

  private static long slotOf(int hash, int group) {
    return (long) hash << Integer.SIZE | (group + 1);
  }

  private boolean hasSameKeys(int group, Entries entries, int entry) {
    int length = entries.length(entry);
    if (groups.length(group) != length) {
      return false;
    }
    long[] own = groups.words;
    long[] other = entries.words;
    long difference = (own[group + Entries.FLAGS] ^ other[entry + Entries.FLAGS]) & keyFlags;
    for (int offset = Entries.COLUMNS; offset < keyWords; offset++) {
      difference |= own[group + offset] ^ other[entry + offset];
    }
    for (int offset = fixedWords; offset < length; offset++) {
      difference |= own[group + offset] ^ other[entry + offset];
    }
    return difference == 0;
  }

  private boolean wouldOverflow(int group, long[] words, int entry) {
    long overflows = 0;
    for (int column : wholeSums) {
      overflows |= overflow(get(groups.words, group, column), get(words, entry, column));
    }
    return overflows < 0;
  }

  /** Negative if the sum of the two overflows. */
  private static long overflow(long old, long value) {
    return (old ^ (old + value)) & (value ^ (old + value));
  }

  private void noteCarries(int group, long[] words, int entry) {
    for (int column : wholeSums) {
      long value = get(words, entry, column);
      if (overflow(get(groups.words, group, column), value) < 0) {
        carries.merge(group + column, (long) Long.signum(value), Long::sum);
      }
    }
  }

  /** A group's columns in Spark's internal form. A sum that a long cannot hold is a BigInteger. */
  @Nullable Object[] finalValues(int group) {
    InternalRow row = groups.row(types.length, group);
    @Nullable Object[] values = new Object[types.length];
    for (int column = 0; column < types.length; column++) {
      values[column] = row.get(column, types[column]);
    }
    for (int column : doubleSums) {
      // Spark's sums begin with 0.0, so none is -0.0.
      values[column] = row.isNullAt(column) ? null : row.getDouble(column) + 0.0;
    }
    for (int column : wholeSums) {
      long carry = carries.isEmpty() ? 0 : carries.getOrDefault(group + column, 0L);
      if (carry != 0) {
        values[column] =
            BigInteger.valueOf(carry)
                .shiftLeft(Long.SIZE)
                .add(BigInteger.valueOf(row.getLong(column)));
      }
    }
    return values;
  }

  private void addTotals(int group, long[] words, int entry) {
    for (int column : wholeSums) {
      set(group, column, get(groups.words, group, column) + get(words, entry, column));
    }
    for (int column : doubleSums) {
      double sum =
          Double.longBitsToDouble(get(groups.words, group, column))
              + Double.longBitsToDouble(get(words, entry, column));
      set(group, column, Double.doubleToRawLongBits(sum));
    }
    long groupFlags = groups.words[group + Entries.FLAGS];
    long entryFlags = words[entry + Entries.FLAGS];
    for (Extreme extreme : extremes) {
      long flag = 1L << extreme.column;
      long value = get(words, entry, extreme.column);
      if ((entryFlags & flag) == 0
          && ((groupFlags & flag) != 0
              || extreme.direction
                      * extreme.kind.compare(value, get(groups.words, group, extreme.column))
                  > 0)) {
        set(group, extreme.column, value);
      }
    }
    groups.words[group + Entries.FLAGS] = groupFlags & entryFlags;
  }

  private int emptied(int group) {
    Arrays.fill(groups.words, group + keyWords, group + fixedWords, 0);
    groups.words[group + Entries.FLAGS] |= emptyFlags;
    return group;
  }

  private static long get(long[] words, int entry, int column) {
    return words[entry + Entries.COLUMNS + column];
  }

  private void set(int group, int column, long word) {
    groups.words[group + Entries.COLUMNS + column] = word;
  }

  private void growSlots() {
    long[] old = slots;
    slots = new long[2 * old.length];
    for (long found : old) {
      if (found != 0) {
        int slot = (int) (found >>> Integer.SIZE) & (slots.length - 1);
        while (slots[slot] != 0) {
          slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = found;
      }
    }
  }
}
