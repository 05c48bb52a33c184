package dev.logsieve.reader.spark;

import java.io.DataOutputStream;
import java.io.IOException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;

/**
 * Spark's compact rows. One has a word of null flags for every 64 columns, a word for each column,
 * and then its text, each filled up to a whole word. An instance serves one thread.
 */
public final class CompactRows {
  private final UnsafeProjection projection;
  private final byte[] copyBuffer = new byte[4096];

  public CompactRows(StructType schema) {
    this.projection = UnsafeProjection.create(schema);
  }

  public InternalRow copy(InternalRow row) {
    return projection.apply(row).copy();
  }

  /** The row must be a {@link #copy}. */
  public static int bytesOf(InternalRow row) {
    return ((UnsafeRow) row).getSizeInBytes();
  }

  /** Writes a row's length, and then its bytes. */
  public void write(InternalRow row, DataOutputStream stream) throws IOException {
    UnsafeRow compact = projection.apply(row);
    stream.writeInt(compact.getSizeInBytes());
    compact.writeToStream(stream, copyBuffer);
  }

  /** A view of a row at the start of some bytes. */
  public static InternalRow view(int columns, byte[] bytes, int length) {
    UnsafeRow row = new UnsafeRow(columns);
    row.pointTo(bytes, length);
    return row;
  }

  /** A view of a row that lies in some of an array's words. */
  public static InternalRow view(int columns, long[] words, int start, int length) {
    UnsafeRow row = new UnsafeRow(columns);
    row.pointTo(words, Platform.LONG_ARRAY_OFFSET + (long) Long.BYTES * start, Long.BYTES * length);
    return row;
  }

  /** The word of a text column, whose bytes begin so many words after the row's start. */
  public static long textWord(int words, int bytes) {
    return ((long) Long.BYTES * words) << Integer.SIZE | bytes;
  }
}
