package dev.logsieve.reader.rows;

import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.records.JsonRecord;
import dev.logsieve.reader.scan.SplitAccount;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** What a job wants from each JSON line. It travels to the executors. */
public interface Projection extends Serializable {
  StructType schema();

  /** The fields of a record that it reads. */
  List<FieldPath> fields();

  /** Whether it reads {@link Rescue#COLUMN}, so that no field is lost whatever the schema says. */
  default boolean rescues() {
    return false;
  }

  /** Whether no message may name this field, since it is dropped or lies in one that is. */
  default boolean hides(String path) {
    return false;
  }

  /** For a plan: what it does with the records beyond decoding them. */
  default Optional<String> describeWork() {
    return Optional.empty();
  }

  /** Asks the scanner for those fields, and gives the reader for one split. */
  Reader bind(LineScanner scanner, Split split, Consumer<InternalRow> rows);

  /** Starts one attempt at a task. */
  default Task openTask() {
    return this::bind;
  }

  /** Makes the readers of one task, which may hold rows back from one split to the next. */
  interface Task {
    /** As {@link Projection#bind}. */
    Reader bind(LineScanner scanner, Split split, Consumer<InternalRow> rows);

    /**
     * The task has read its last split. The rows that were held back are emitted as that split's.
     */
    default void finish() {}
  }

  /**
   * Makes rows from the lines of one split. A row may point into the line, and be reused for the
   * next.
   */
  interface Reader {
    /** Emits any rows for the line that was just scanned, or none if it rejects the line. */
    void read(JsonRecord line) throws Rejection;

    /**
     * Whether a rejected line may be stored or shown, if the run keeps the text of rejects at all.
     */
    default boolean mayQuote(Slice line) {
      return true;
    }

    /** The split has ended. Any rows that were held back are emitted now. */
    default void finish(SplitAccount account) {}
  }
}
