package dev.logsieve.reader.json;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Pieces of the current record, each of which is one or more members of an object field. */
final class Spans {
  int count;

  /** The object that has the members. */
  Field[] parents = new Field[8];

  /**
   * If this is set, the span is only the value of that member. Otherwise it has the keys too, and
   * may begin with a comma.
   */
  @Nullable Field[] values = new Field[8];

  /** A bit for each {@link RescuedJson} that it concerns. */
  long[] readers = new long[8];

  int[] starts = new int[8];
  int[] ends = new int[8];

  /** Adds a member with its key. Neighbours become one span. */
  void addMember(Field parent, long concerned, int start, int end) {
    if (count > 0
        && ends[count - 1] == start
        && parents[count - 1] == parent
        && readers[count - 1] == concerned) {
      ends[count - 1] = end;
    } else {
      insert(count, parent, null, concerned, start, end);
    }
  }

  /** Adds a span in the order of the record, unless it is already there. */
  void addInOrder(Field parent, @Nullable Field value, int start, int end) {
    int place = count;
    while (place > 0 && starts[place - 1] > start) {
      place--;
    }
    if (place == 0 || starts[place - 1] != start) {
      insert(place, parent, value, 0, start, end);
    }
  }

  private void insert(
      int place, Field parent, @Nullable Field value, long concerned, int start, int end) {
    if (count == starts.length) {
      parents = Arrays.copyOf(parents, 2 * count);
      values = Arrays.copyOf(values, 2 * count);
      readers = Arrays.copyOf(readers, 2 * count);
      starts = Arrays.copyOf(starts, 2 * count);
      ends = Arrays.copyOf(ends, 2 * count);
    }
    for (int index = count++; index > place; index--) {
      set(
          index,
          parents[index - 1],
          values[index - 1],
          readers[index - 1],
          starts[index - 1],
          ends[index - 1]);
    }
    set(place, parent, value, concerned, start, end);
  }

  private void set(
      int index, Field parent, @Nullable Field value, long concerned, int start, int end) {
    parents[index] = parent;
    values[index] = value;
    readers[index] = concerned;
    starts[index] = start;
    ends[index] = end;
  }

  void moveBy(int distance) {
    for (int index = 0; index < count; index++) {
      starts[index] += distance;
      ends[index] += distance;
    }
  }
}
