package dev.logsieve.pipeline.output.write;

import dev.logsieve.pipeline.output.write.format.RowWriter;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.function.IOSupplier;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * Where tasks put the files of one result. It travels to the executors, and each task closes its
 * copy.
 */
public interface FileTarget extends Serializable, AutoCloseable {
  /** An open file, how it takes a row, and how to describe it once it is finished. */
  record NewFile(
      RowWriter writer, Consumer<InternalRow> rows, IOSupplier<WrittenFile> description) {}

  /** {@code name} has no extension. {@code partition} has the values of the partition columns. */
  NewFile create(String name, InternalRow partition) throws IOException;

  /** On the driver: keeps these files, and deletes those of every other task attempt. */
  Written finish(List<WrittenFile> files) throws IOException;

  @Override
  default void close() {}
}
