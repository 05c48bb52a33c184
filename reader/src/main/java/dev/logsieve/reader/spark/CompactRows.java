package dev.logsieve.reader.spark;

import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import org.apache.commons.io.function.IOConsumer;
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
  private final int columns;
  private final byte[] copyBuffer = new byte[4096];

  public CompactRows(StructType schema) {
    this.projection = UnsafeProjection.create(schema);
    this.columns = schema.size();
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

  /** Rows end to end in one array, which is reused. Each has a word with its length before it. */
  public final class Buffer {
    private long[] words = {};
    private int size;

    public void add(InternalRow row) {
      UnsafeRow compact = projection.apply(row);
      int end = size + 1 + compact.getSizeInBytes() / Long.BYTES;
      if (end > words.length) {
        words = Arrays.copyOf(words, end + end / 4);
      }
      words[size] = compact.getSizeInBytes() / Long.BYTES;
      compact.writeToMemory(words, Platform.LONG_ARRAY_OFFSET + Long.BYTES * (size + 1L));
      size = end;
    }

    public long bytes() {
      return (long) Long.BYTES * size;
    }

    /** Hands on the rows and forgets them. Each holds until the next is added. */
    public void drain(IOConsumer<InternalRow> rows) throws IOException {
      for (int row = 0; row < size; row += 1 + (int) words[row]) {
        rows.accept(view(columns, words, row + 1, (int) words[row]));
      }
      size = 0;
    }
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
