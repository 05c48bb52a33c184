package dev.logsieve.pipeline.output.write;

import dev.logsieve.pipeline.output.write.parquet.RowGroupWriter;
import dev.logsieve.pipeline.spark.InternalRows;
import dev.logsieve.pipeline.spark.Plans;
import dev.logsieve.reader.rows.Schemas;
import java.io.IOException;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IOSupplier;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.CollectionAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * Has Spark's tasks write rows with the quick writer. Each attempt writes files of its own, and the
 * driver hears only of those of the attempt that counts, so no committer is needed.
 *
 * @param partitions where in a row the columns are whose values no file mixes
 * @param mostRows of one file
 */
public record ParquetWrite<F>(
    Target<F> target,
    StructType schema,
    int[] partitions,
    long mostRows,
    CollectionAccumulator<F> files)
    implements Serializable {
  /** Where the files go, and what the driver is told of each. Both must be serializable. */
  public interface Target<F> extends Serializable, AutoCloseable {
    /** {@code name} has no ending. {@code partition} has the values of the partition columns. */
    NewFile<F> create(String name, InternalRow partition) throws IOException;

    /** Each task has a copy of its own, and closes it. */
    @Override
    default void close() {}
  }

  /** An open file, how it takes a row, and how to describe it once it is finished. */
  public record NewFile<F>(
      RowGroupWriter writer, Consumer<InternalRow> rows, IOSupplier<F> description) {}

  /** Rows that are sorted already must be so by their partitions first. */
  public static <F> List<F> run(Dataset<Row> rows, List<String> partitions, Target<F> target) {
    SparkSession spark = rows.sparkSession();
    long mostRows = Long.parseLong(spark.conf().get("spark.sql.files.maxRecordsPerFile"));
    ParquetWrite<F> write =
        new ParquetWrite<>(
            target,
            rows.schema(),
            partitions.stream().mapToInt(rows.schema()::fieldIndex).toArray(),
            mostRows > 0 ? mostRows : Long.MAX_VALUE,
            // In the last stage Spark takes each partition's updates exactly once.
            new CollectionAccumulator<>());
    spark.sparkContext().register(write.files);
    Column[] order =
        partitions.stream().map(name -> functions.col(Schemas.quote(name))).toArray(Column[]::new);
    InternalRows.forEachPartition(
        partitions.isEmpty() || Plans.isSorted(rows) ? rows : rows.sortWithinPartitions(order),
        write::task);
    return write.files.value();
  }

  /** The name of a task's file, as Spark would choose it. */
  public static String fileName(int task, UUID attempt, int file) {
    return String.format(Locale.ROOT, "part-%05d-%s-c%03d", task, attempt, file);
  }

  private void task(Iterator<InternalRow> rows) throws IOException {
    try (target) {
      writeFiles(rows);
    }
  }

  private void writeFiles(Iterator<InternalRow> rows) throws IOException {
    UUID attempt = UUID.randomUUID();

    InternalRow row = rows.hasNext() ? rows.next() : null;
    for (int number = 0; row != null; number++) {
      InternalRow partition = partitionOf(row);
      NewFile<F> file =
          target.create(fileName(TaskContext.getPartitionId(), attempt, number), partition);
      try (RowGroupWriter writer = file.writer) {
        do {
          file.rows.accept(row);
          row = rows.hasNext() ? rows.next() : null;
        } while (row != null && writer.rows() < mostRows && isIn(row, partition));
        writer.finish();
        InternalRows.addWritten(writer.rows(), writer.length());
      }
      files.add(file.description.get());
    }
  }

  private InternalRow partitionOf(InternalRow row) {
    return new GenericInternalRow(
            IntStream.of(partitions).mapToObj(column -> value(row, column)).toArray())
        .copy();
  }

  /** Spark's own equality takes -0.0 for 0.0, though they are stored apart. */
  private boolean isIn(InternalRow row, InternalRow partition) {
    for (int index = 0; index < partitions.length; index++) {
      if (!Objects.deepEquals(
          value(row, partitions[index]),
          partition.get(index, schema.fields()[partitions[index]].dataType()))) {
        return false;
      }
    }
    return true;
  }

  private @Nullable Object value(InternalRow row, int column) {
    return row.isNullAt(column) ? null : row.get(column, schema.fields()[column].dataType());
  }
}
