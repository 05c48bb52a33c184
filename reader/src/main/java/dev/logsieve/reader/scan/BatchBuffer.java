package dev.logsieve.reader.scan;

import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * Flat rows in columns, from a decoder that emits at most one for a line. The scan and Spark's
 * generated code then each run a tight loop of their own, with no iterators between.
 */
final class BatchBuffer implements RowBuffer<ColumnarBatch> {
  private static final int MOST_ROWS = 2048;
  private static final int MOST_TEXT_BYTES = 1 << 20;

  private final FlatVector[] vectors;
  private final ColumnarBatch batch;

  private int rows;
  private long textBytes;

  BatchBuffer(StructType schema) {
    vectors =
        Stream.of(schema.fields())
            .map(field -> new FlatVector(field.dataType(), MOST_ROWS))
            .toArray(FlatVector[]::new);
    batch = new ColumnarBatch(vectors);
  }

  @Override
  public void accept(InternalRow row) {
    for (int column = 0; column < vectors.length; column++) {
      textBytes += vectors[column].set(rows, ((DecodedRow) row).cell(column));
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
