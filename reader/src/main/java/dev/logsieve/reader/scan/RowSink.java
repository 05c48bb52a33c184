package dev.logsieve.reader.scan;

import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;

/** Takes rows, and has one of its own that it takes with no copy. */
public interface RowSink extends Consumer<InternalRow> {
  /** A row that can only be written. Every column must be set anew before each {@code accept}. */
  InternalRow ownRow();
}
