package dev.logsieve.intersect.keys;

import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.json.TextBuffer;
import java.util.Arrays;

/** The keys of one record, end to end in a reused buffer. */
public final class Keys {
  private final TextBuffer text = new TextBuffer();
  private final Slice view = new Slice();
  private int[] ends = new int[4];
  private int count;

  public void clear() {
    text.clear();
    count = 0;
  }

  /** An empty one is no key. */
  public void add(Slice key) {
    if (!key.isEmpty()) {
      if (count == ends.length) {
        ends = Arrays.copyOf(ends, 2 * count);
      }
      text.append(key);
      ends[count++] = text.length();
    }
  }

  public int count() {
    return count;
  }

  /** The returned slice is valid until the next call. */
  public Slice get(int index) {
    return view.set(text.view(view).bytes(), index == 0 ? 0 : ends[index - 1], ends[index]);
  }
}
