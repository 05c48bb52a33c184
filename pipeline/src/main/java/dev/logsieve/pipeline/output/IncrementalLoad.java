package dev.logsieve.pipeline.output;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.output.record.FileList;
import dev.logsieve.pipeline.output.record.LoadedFile;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** One run's part in the list of the files that an output has loaded. */
public interface IncrementalLoad extends FileList {
  /**
   * Finds the list that fits the output's rows. The commit fails if another run changes the list
   * after this call.
   *
   * @param isRepair whether the user names files to reload or to mark. The list that was stored
   *     last is then taken if no other is known to fit.
   */
  void begin(boolean isRepair) throws IOException;

  /**
   * Has the commit delete the rows and the rejects with these ids, and no others. Returns how many
   * rows each has now.
   */
  Map<String, Long> deleteInCommit(Supplier<Engine> engine, Set<String> ids) throws IOException;

  /** Whether the rows once had their ids, and some that are still there have lost them. */
  boolean hasLostSources() throws IOException;

  /** Has these entries committed together with the run's rows. */
  void addToCommit(List<LoadedFile> entries);

  /** Ends a load that has no record to add, by storing what it learnt of the files. */
  void commitWithoutRows(List<LoadedFile> entries) throws IOException;
}
