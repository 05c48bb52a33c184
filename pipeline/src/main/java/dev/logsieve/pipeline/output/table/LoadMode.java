package dev.logsieve.pipeline.output.table;

import dev.logsieve.pipeline.output.record.RerunRule;
import dev.logsieve.reader.error.UserException;
import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.Transaction;

/** How a run's rows join a table's. A table is only ever loaded in one of the two ways. */
sealed interface LoadMode {
  /**
   * Throws unless the run may be committed to the table as it is now. Returns the number of rows
   * that it would replace.
   */
  long check(Loads loads) throws IOException;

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
      change
          .updateProperties()
          .set(loads.lastLoadKey(), new Path(load.record()).getParent().getName())
          .commit();
    }
  }

  /**
   * Appends rows, together with the list of the files that they came from.
   *
   * @param base the list by which the run chose what to read
   * @param list the run's own, which follows that one
   */
  record Incremental(String base, String list) implements LoadMode {
    static Incremental after(String base) {
      return new Incremental(base, FileLists.after(base));
    }

    static void checkNotByDate(Loads loads) {
      if (!ListPointer.isIncremental(loads.table()) && loads.hasAny()) {
        throw UserException.usage(
            loads.name() + " is loaded by date, so it has no list of its files for --incremental.",
            "Leave out --incremental, or name a new table.");
      }
    }

    @Override
    public long check(Loads loads) {
      checkNotByDate(loads);
      if (!ListPointer.current(loads.name(), loads.table()).equals(base)) {
        throw UserException.environment(
            "Another run has loaded "
                + loads.name()
                + " meanwhile, or it was rolled back. This run committed nothing to it.",
            "Run again to load what is still missing.");
      }
      return 0;
    }

    @Override
    public void apply(Transaction change, Loads loads, TableCommitter.Load load) {
      AppendFiles append = change.newAppend();
      load.files().forEach(append::appendFile);
      load.summary().forEach(append::set);
      append.set(ListPointer.LIST, list).commit();
      ListPointer.set(change, list);
    }
  }
}
