package dev.logsieve.reader.scan;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Takes the rows that a decoder emits, and hands them to Spark one by one or in batches. */
interface RowBuffer<T> extends Consumer<InternalRow> {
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
}
