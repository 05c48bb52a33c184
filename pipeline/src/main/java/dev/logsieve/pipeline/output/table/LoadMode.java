package dev.logsieve.pipeline.output.table;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.output.record.RerunRule;
import dev.logsieve.reader.error.UserException;
import java.io.IOException;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;

/** How a run's rows join a table's. A table is only ever loaded in one of the two ways. */
sealed interface LoadMode permits LoadMode.ByDate, IncrementalMode {
  /**
   * Throws unless the run may be committed to the table as it is now. Returns the number of rows
   * that it would replace.
   */
  long check(Loads loads) throws IOException;

  /**
   * Writes the files that the commit will name, beside the rows and the record of the run with this
   * id.
   */
  default void stage(Engine engine, Table table, String run, TableCommitter committer)
      throws IOException {}

  /** Adds the run's snapshot, and the properties that go with it. */
  void apply(Transaction change, Loads loads, TableCommitter.Load load);

  /** Replaces the rows of one date. */
  record ByDate(RerunRule rule) implements LoadMode {
    @Override
    public long check(Loads loads) throws IOException {
      if (ListPointer.isIncremental(loads.table())) {
        throw UserException.usage(
            loads.name() + " is loaded incrementally, so one date of it cannot be replaced.",
            "Add --incremental, or name another table.");
      }
      return new ReplaceCheck(loads, rule).check();
    }

    @Override
    public void apply(Transaction change, Loads loads, TableCommitter.Load load) {
      OverwriteFiles overwrite = change.newOverwrite().overwriteByRowFilter(loads.rows());
      load.files().forEach(overwrite::addFile);
      load.summary().forEach(overwrite::set);
      overwrite.commit();
      change.updateProperties().set(loads.lastLoadKey(), Loads.runOf(load.record())).commit();
    }
  }
}
