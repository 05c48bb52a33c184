package dev.logsieve.pipeline.output;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.output.record.FailureReport;
import dev.logsieve.pipeline.output.record.InputSchema;
import dev.logsieve.pipeline.output.record.RerunRule;
import dev.logsieve.pipeline.output.record.RunEnding;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;

/**
 * Where a job publishes: a folder, one date of a table, or stdout. A new kind of output implements
 * this, {@link Staging} and {@link Committer}, and {@code OutputSettings.locate} chooses it.
 */
public interface Output extends AutoCloseable {
  /** The folder's path, or the table's name. */
  String name();

  /** Where its files lie, as {@link Storage#place} spells it. */
  String place() throws IOException;

  /** Finishes or undoes what a killed run left half done. */
  default void recoverIfKilled() throws IOException {}

  /** Throws unless the run may replace all that is there. */
  default void checkReplaceable(RerunRule rule) throws IOException {}

  /**
   * The columns that are stored there, and then those of any neighbours that they must agree with,
   * nearest first.
   */
  default Stream<StructType> storedColumns(String job) throws IOException {
    return Stream.empty();
  }

  /**
   * What earlier runs with {@code --schema auto} have found of the input. Only a table remembers
   * that.
   */
  default InputSchema inputSchema() {
    return InputSchema.NONE;
  }

  /**
   * The number of rows in the result before this run's: that of an earlier date, partition or
   * incremental load.
   */
  default Optional<Long> previousRows(Optional<LocalDate> date) throws IOException {
    return Optional.empty();
  }

  /** Present if the run is an incremental load, which only a table can take. */
  default Optional<IncrementalLoad> incrementalLoad() {
    return Optional.empty();
  }

  /** Whether the result is printed. The summary then goes to stderr. */
  default boolean isStdout() {
    return false;
  }

  /** Whether the output keeps a column of this name for itself. */
  default boolean reserves(String column) {
    return false;
  }

  /** Changes nothing until it is opened. */
  Staging staging(Engine engine, RerunRule rule) throws IOException;

  /**
   * A sentence on what the run has changed that stays even if it fails, such as a table's columns.
   */
  default Optional<String> lastingChanges() {
    return Optional.empty();
  }

  /** The fields that the run has added to a table that was there before. */
  default List<String> addedColumns() {
    return List.of();
  }

  /** Keeps a note of how the run ended. Only a table does. */
  default void log(RunEnding ending) throws IOException {}

  /** Stores the report in or beside the output. */
  void report(FailureReport report) throws IOException;

  @Override
  default void close() {}
}
