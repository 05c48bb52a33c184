package dev.logsieve.pipeline.output.record;

import java.util.ArrayList;
import java.util.List;

/**
 * The hashes by which a table's list is searched for the contents that a file may continue or
 * repeat. A hash is 0 if the content is too short to have it.
 *
 * @param first of the first record
 * @param second of the second record, if that ends within the head
 * @param head of the first {@link #HEAD_BYTES}
 */
public record Beginning(long first, long second, long head) {
  public static final int HEAD_BYTES = 4096;
  public static final Beginning NONE = new Beginning(0, 0, 0);

  /** In a key, this stands for every value. */
  private static final long ANY = -1;

  /** The keys under which a content with this beginning is filed. */
  public List<Beginning> keys() {
    return combinations(List.of(second, ANY), List.of(head, ANY));
  }

  /** The keys of the contents that agree with this one in each hash that both have. */
  public List<Beginning> keysOfSimilar() {
    return combinations(
        second == 0 ? List.of(ANY) : List.of(second, 0L),
        head == 0 ? List.of(ANY) : List.of(head, 0L));
  }

  /** The key of the contents that have every hash that this one has. */
  public Beginning keyOfLonger() {
    return keysOfSimilar().get(0);
  }

  /** Whether this is a key that every content with a certain first record is filed under. */
  public boolean isOpenEnded() {
    return second == ANY && head == ANY;
  }

  private List<Beginning> combinations(List<Long> seconds, List<Long> heads) {
    List<Beginning> keys = new ArrayList<>();
    for (long ownSecond : seconds) {
      for (long ownHead : heads) {
        keys.add(new Beginning(first, ownSecond, ownHead));
      }
    }
    return keys;
  }
}
