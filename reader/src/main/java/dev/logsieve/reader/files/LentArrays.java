package dev.logsieve.reader.files;

import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Large arrays that the tasks of one JVM borrow and reuse. Together they stay within a limit,
 * however many tasks there are. The collector may take those that nobody has borrowed.
 */
final class LentArrays {
  private final long limit;
  private final List<SoftReference<byte[]>> idle = new ArrayList<>();
  private long lent;

  LentArrays(long limit) {
    this.limit = limit;
  }

  /** Returns an array of at least this length, or null if there is no room for one. */
  synchronized byte @Nullable [] borrow(int length) {
    for (int index = 0; index < idle.size(); index++) {
      byte[] array = idle.get(index).get();
      if (array != null && array.length >= length && array.length / 4 <= length) {
        idle.remove(index);
        lent += array.length;
        return array;
      }
    }
    // The spare room lets the array serve the next file too, which may be a little longer.
    int roomy = length + length / 8;
    if (lent + roomy > limit) {
      return null;
    }
    idle.clear();
    lent += roomy;
    return new byte[roomy];
  }

  synchronized void giveBack(byte[] array) {
    lent -= array.length;
    idle.add(new SoftReference<>(array));
  }
}
