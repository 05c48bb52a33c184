package dev.logsieve.reader.rows;

import dev.logsieve.reader.json.Slice;
import org.apache.spark.unsafe.types.UTF8String;

/** Hands text to Spark with no copy. Spark copies what it keeps before it asks for another row. */
public final class TextViews {
  private TextViews() {}

  public static UTF8String of(Slice text) {
    return UTF8String.fromBytes(text.bytes(), text.start(), text.length());
  }
}
