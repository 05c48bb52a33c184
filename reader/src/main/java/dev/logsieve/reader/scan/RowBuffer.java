package dev.logsieve.reader.scan;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Takes the rows that a decoder emits, and hands them to Spark one by one or in batches. */
sealed interface RowBuffer<T> extends Consumer<InternalRow> {
  /** Spark is done with what it took last. */
  void release();

  boolean isEmpty();

  /** Whether Spark must take what is here before another line is read. */
  boolean isReady();

  /** Null if it is empty. */
  @Nullable T take();

  /** Rows as they are, which may point into the current line. */
  final class Rows implements RowBuffer<InternalRow> {
    private final Queue<InternalRow> rows = new ArrayDeque<>();

    @Override
    public void accept(InternalRow row) {
      rows.add(row);
    }

    @Override
    public void release() {}

    @Override
    public boolean isEmpty() {
      return rows.isEmpty();
    }

    @Override
    public boolean isReady() {
      return !rows.isEmpty();
    }

    @Override
    public @Nullable InternalRow take() {
      return rows.poll();
    }
  }

  /**
   * Flat rows copied into columns, from a decoder that emits at most one for a line. The scan and
   * Spark's generated code then each run a tight loop of their own, with no iterators between.
   */
  final class Columns implements RowBuffer<ColumnarBatch> {
    private static final int MOST_ROWS = 2048;
    private static final int MOST_TEXT_BYTES = 1 << 20;

    private final FlatVector[] vectors;
    private final ColumnarBatch batch;
    private int rows;
    private long textBytes;

    Columns(StructType schema) {
      vectors =
          Stream.of(schema.fields())
              .map(field -> new FlatVector(field.dataType(), MOST_ROWS))
              .toArray(FlatVector[]::new);
      batch = new ColumnarBatch(vectors);
    }

    @Override
    public void accept(InternalRow row) {
      long bytes = 0;
      for (int column = 0; column < vectors.length; column++) {
        vectors[column].set(rows, row, column);
        bytes += vectors[column].textBytes();
      }
      textBytes = bytes;
      rows++;
    }

    @Override
    public void release() {
      for (FlatVector vector : vectors) {
        vector.clear();
      }
      rows = 0;
      textBytes = 0;
    }

    @Override
    public boolean isEmpty() {
      return rows == 0;
    }

    @Override
    public boolean isReady() {
      return rows == MOST_ROWS || textBytes >= MOST_TEXT_BYTES;
    }

    @Override
    public @Nullable ColumnarBatch take() {
      batch.setNumRows(rows);
      return rows == 0 ? null : batch;
    }
  }
}
