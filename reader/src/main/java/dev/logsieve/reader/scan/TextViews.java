package dev.logsieve.reader.scan;

import dev.logsieve.reader.json.Slice;
import java.nio.ByteBuffer;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.unsafe.types.UTF8String;

/** Hands text to Spark with no copy. Spark copies what it keeps before it asks for another row. */
public final class TextViews {
  private TextViews() {}

  public static UTF8String of(Slice text) {
    return UTF8String.fromBytes(text.bytes(), text.start(), text.length());
  }

  /** The bytes of Spark's text, which are copied only if they are not in an array. */
  public static Slice slice(UTF8String text) {
    ByteBuffer bytes = text.getByteBuffer();
    int start = bytes.arrayOffset() + bytes.position();
    return new Slice().set(bytes.array(), start, start + bytes.remaining());
  }

  /** Returns the bytes of a text value that is not null. */
  public static Slice slice(SpecializedGetters parent, int index) {
    return parent instanceof DecodedRow row
        ? row.cell(index).text()
        : slice(parent.getUTF8String(index));
  }
}
