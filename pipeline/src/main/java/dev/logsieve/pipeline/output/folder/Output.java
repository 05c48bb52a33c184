package dev.logsieve.pipeline.output.folder;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.output.Staging;
import dev.logsieve.pipeline.output.record.RerunRule;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.FileListing;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;

/** Where a job publishes: a folder, or one date of a table. Until it is opened, nothing changes. */
public interface Output extends AutoCloseable {
  /** Where its files lie, as {@link Storage#place} spells it. */
  String place() throws IOException;

  /** Puts right what a killed run left half done. */
  default void recoverIfKilled() throws IOException {}

  /** Throws unless the run may replace all that is there. */
  void checkReplaceable(RerunRule rule) throws IOException;

  /**
   * Refuses columns that do not fit those of other runs, or warns of them. It plans only if it
   * must.
   */
  Optional<String> checkColumns(RerunRule rule, Supplier<Result> plan) throws IOException;

  /** Stands in for its sink in a dry run, which writes nothing. */
  Staging forPlanning();

  Sink open(Engine engine, RerunRule rule) throws IOException;

  /** Stores the report, as far as the storage still allows. */
  void report(FailureReport report);

  default void checkApartFrom(FileListing inputs) throws IOException {
    Optional<String> overlap = inputs.overlap(place());
    if (overlap.isPresent()) {
      throw UserException.usage(
          "The output " + this + " overlaps the input " + overlap.get() + ".",
          "Choose an output that is not an input, lies in none and holds none.");
    }
  }

  default boolean overlaps(Output other) throws IOException {
    return place().startsWith(other.place()) || other.place().startsWith(place());
  }

  @Override
  default void close() {}
}
