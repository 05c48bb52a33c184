package dev.logsieve.pipeline.scan;

import dev.logsieve.pipeline.input.Lines;
import dev.logsieve.pipeline.input.Split;
import dev.logsieve.pipeline.ledger.SplitAccount;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** How the lines of a file become rows: JSON lines, or a URL list. It travels to the executors. */
public interface SplitFormat extends Serializable {
  StructType schema();

  /** Whether the file at this place in the listing can be read from the middle. */
  default boolean isSplittable(int file) {
    return true;
  }

  /** The bytes as {@link Lines} should see them. */
  default InputStream prepare(InputStream bytes) throws IOException {
    return bytes;
  }

  Parser open(Split split, Lines lines, SplitAccount account);

  /** Reads one split. */
  interface Parser {
    /**
     * Accounts for the current line, and returns a row if one is ready. The row, and the bytes
     * behind it, hold only until the next line.
     */
    @Nullable InternalRow parse() throws IOException;

    /** After the last line: the rows that are still held back, one a call, and then null. */
    default @Nullable InternalRow drain() {
      return null;
    }

    /** Adds what was noticed along the way to the account. */
    void finish();
  }
}
