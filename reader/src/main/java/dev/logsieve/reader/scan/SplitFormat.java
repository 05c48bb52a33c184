package dev.logsieve.reader.scan;

import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Unpacker;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** How the lines of a file become rows: JSON lines, or a URL list. It travels to the executors. */
public interface SplitFormat extends Serializable {
  StructType schema();

  /** Whether the file at this place in the listing can be read from the middle. */
  default boolean isSplittable(int file) {
    return true;
  }

  /** How the file at this place in the listing is read, if there is a choice. */
  default Optional<String> describe(int file) {
    return Optional.empty();
  }

  /** For a plan: what it does with the records beyond decoding them. */
  default Optional<String> describeWork() {
    return Optional.empty();
  }

  /** Starts one attempt at a task. */
  Decoders openTask();

  /** Makes the decoders of one task, which reads its splits one after another. */
  interface Decoders extends Closeable {
    /**
     * Starts on a split.
     *
     * @param rows takes each row. The row, and the bytes behind it, must stay valid until the next
     *     line.
     */
    Decoder open(Split split, Unpacker contents, SplitAccount account, Consumer<InternalRow> rows)
        throws IOException;

    /**
     * The task has read its last split. This is not called if Spark ends the task early, as for a
     * LIMIT.
     */
    default void finish() throws IOException {}

    @Override
    default void close() throws IOException {}
  }

  /** Turns the lines of one split into rows. */
  interface Decoder {
    /**
     * Reads a record, accounts for it, and emits any number of rows. Returns false if none was
     * left.
     */
    boolean decodeNext() throws IOException;

    /** Emits any rows that it held back, and adds what it noticed to the account. */
    void finish() throws IOException;
  }
}
