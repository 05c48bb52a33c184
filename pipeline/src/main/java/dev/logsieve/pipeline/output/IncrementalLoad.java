package dev.logsieve.pipeline.output;

import dev.logsieve.pipeline.output.record.LoadedFile;
import java.io.IOException;
import java.util.List;

/** One run's part in the list of the files that an output has loaded. */
public interface IncrementalLoad {
  /**
   * Reads the list, with the newest entry first. The commit fails if another run changes the list
   * after this call.
   */
  List<LoadedFile> loadedFiles();

  /** Has these entries committed together with the run's rows. */
  void addToCommit(List<LoadedFile> entries);

  /** Ends a load that has no record to add, by storing what it learnt of the files. */
  void commitWithoutRows(List<LoadedFile> entries) throws IOException;
}
