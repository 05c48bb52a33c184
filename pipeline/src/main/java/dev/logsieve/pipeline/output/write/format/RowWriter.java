package dev.logsieve.pipeline.output.write.format;

import java.io.Closeable;
import java.io.IOException;
import org.apache.spark.sql.catalyst.InternalRow;

/** Writes rows to one file. If it is closed before it is finished, the file is of no use. */
public interface RowWriter extends Closeable {
  void write(InternalRow row);

  /** Completes the file, which must still be closed. */
  void finish() throws IOException;

  long rows();

  /** The bytes in the file so far. */
  long length();

  /** About how many bytes it holds that {@link #flush} would free. */
  default long memory() {
    return 0;
  }

  default void flush() throws IOException {}
}
