package dev.logsieve.intersect.keys;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.Secrets;
import dev.logsieve.reader.json.Slice;
import java.util.BitSet;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.AccumulatorV2;

/**
 * What a scan tells the driver of its keys besides counts: their {@link JoinKeys#shape}s, and one
 * to quote. Neither depends on timing, or changes when a split is read twice.
 */
public final class KeyProfile extends AccumulatorV2<KeyProfile, KeyProfile> {
  private static final long serialVersionUID = 1;

  // A heartbeat may serialize a task's copy while the task adds to it, so both are only replaced.
  private volatile BitSet shapes = new BitSet();
  private volatile String example = "";

  public static KeyProfile registeredWith(JavaSparkContext context) {
    KeyProfile profile = new KeyProfile();
    context.sc().register(profile);
    return profile;
  }

  /** A key as a note may quote it. */
  public static String quote(Slice key) {
    return Messages.printable(Secrets.quotable(key.toString()));
  }

  public void addShapes(BitSet more) {
    BitSet both = (BitSet) more.clone();
    both.or(shapes);
    shapes = both;
  }

  /** An empty text is none. */
  public void addExample(String another) {
    if (example.isEmpty() || (!another.isEmpty() && another.compareTo(example) < 0)) {
      example = another;
    }
  }

  public BitSet shapes() {
    return shapes;
  }

  public String example() {
    return example;
  }

  @Override
  public void add(KeyProfile other) {
    addShapes(other.shapes);
    addExample(other.example);
  }

  @Override
  public void merge(AccumulatorV2<KeyProfile, KeyProfile> other) {
    add(other.value());
  }

  @Override
  public boolean isZero() {
    return shapes.isEmpty() && example.isEmpty();
  }

  @Override
  public KeyProfile copy() {
    KeyProfile copy = new KeyProfile();
    copy.add(this);
    return copy;
  }

  @Override
  public void reset() {
    shapes = new BitSet();
    example = "";
  }

  @Override
  public KeyProfile value() {
    return this;
  }
}
