package dev.logsieve.reader.scan;

import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Flat rows in columns, from a decoder that emits at most one for a line. The scan and Spark's
 * generated code then each run a tight loop of their own, with no iterators between.
 */
final class BatchBuffer implements RowBuffer<ColumnarBatch>, RowSink {
  private static final int MOST_ROWS = 2048;
  private static final int MOST_TEXT_BYTES = 1 << 20;

  private final FlatVector[] vectors;
  private final ColumnarBatch batch;
  private final InternalRow next = new NextRow();
  private int rows;
  private long textBytes;

  /** What is set here goes straight into the columns. */
  private final class NextRow extends GenericInternalRow {
    private static final long serialVersionUID = 1;

    NextRow() {
      super(0);
    }

    @Override
    public void update(int column, @Nullable Object value) {
      vectors[column].set(rows, value);
      if (value instanceof UTF8String text) {
        textBytes += text.numBytes();
      }
    }

    @Override
    public void setNullAt(int column) {
      vectors[column].set(rows, null);
    }

    @Override
    public void setInt(int column, int value) {
      vectors[column].setBits(rows, value);
    }

    @Override
    public void setLong(int column, long value) {
      vectors[column].setBits(rows, value);
    }

    @Override
    public void setDouble(int column, double value) {
      vectors[column].setBits(rows, Double.doubleToRawLongBits(value));
    }
  }

  BatchBuffer(StructType schema) {
    vectors =
        Stream.of(schema.fields())
            .map(field -> new FlatVector(field.dataType(), MOST_ROWS))
            .toArray(FlatVector[]::new);
    batch = new ColumnarBatch(vectors);
  }

  @Override
  public InternalRow ownRow() {
    return next;
  }

  @Override
  public void accept(InternalRow row) {
    if (!(row instanceof NextRow)) {
      for (int column = 0; column < vectors.length; column++) {
        next.update(column, row.get(column, vectors[column].dataType()));
      }
    }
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
    return rows == MOST_ROWS || (textBytes >= MOST_TEXT_BYTES && rows > 0);
  }

  @Override
  public @Nullable ColumnarBatch take() {
    for (FlatVector vector : vectors) {
      vector.finish(rows);
    }
    batch.setNumRows(rows);
    return rows == 0 ? null : batch;
  }
}
