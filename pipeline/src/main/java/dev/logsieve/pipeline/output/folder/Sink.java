package dev.logsieve.pipeline.output.folder;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.output.Staging;
import dev.logsieve.pipeline.output.write.ResultWriter;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;

/**
 * One run's hold on an {@link Output}: begin, write, seal, commit. Closing it aborts what is not
 * committed.
 */
public interface Sink extends Staging {
  /** Every output has passed its checks, and data is about to be read. */
  default void begin() throws IOException {}

  /**
   * Puts the rejects and the _run.json with what was written.
   *
   * @param rejects their files, which share a folder in the work folder
   */
  void seal(ResultWriter.Written written, List<Path> rejects, ObjectNode details)
      throws IOException;

  /** The folder's path, or the table's name. */
  String name();

  /** How many rows the commit replaced. */
  long replacedRows();

  /** Where the summary says that the rejects are. */
  String rejectsFolder();

  /** The last check, before any output of the run is committed. */
  void prepareCommit() throws IOException;

  /** Its folder, if it has one. All the folders of a run are swapped and let go of together. */
  default Optional<Publication> publication() {
    return Optional.empty();
  }

  /** Makes all but a folder visible. It cannot be undone. */
  default void commit() throws IOException {}

  /** Clears up all but a folder. */
  default void close() {}
}
