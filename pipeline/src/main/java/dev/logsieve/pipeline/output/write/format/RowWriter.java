package dev.logsieve.pipeline.output.write.format;

import java.io.Closeable;
import java.io.IOException;
import java.util.BitSet;
import org.apache.spark.sql.catalyst.InternalRow;

/** Writes rows to one file. If it is closed before it is finished, the file is of no use. */
public interface RowWriter extends Closeable {
  void write(InternalRow row);

  /** Completes the file, which must still be closed. */
  void finish() throws IOException;

  long rows();

  /** The bytes in the file so far. */
  long length();

  /** The leaves of the finished file that have a value, by their number, if the format tells. */
  default BitSet filledLeaves() {
    return new BitSet();
  }

  /** About how many bytes it holds that {@link #flush} would free. */
  default long memory() {
    return 0;
  }

  default void flush() throws IOException {}
}
