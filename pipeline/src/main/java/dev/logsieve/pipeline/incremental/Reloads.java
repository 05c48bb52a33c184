package dev.logsieve.pipeline.incremental;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.output.IncrementalLoad;
import dev.logsieve.pipeline.output.record.LoadedContent;
import dev.logsieve.pipeline.output.record.LoadedFile;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The rows that --reload deletes. */
public final class Reloads {
  private Reloads() {}

  /**
   * Has the commit delete the rows of some contents, unless that would repeat rows or bring deleted
   * ones back. Returns how many rows those are.
   */
  public static long prepare(
      List<LoadedFile> replaced,
      IncrementalLoad load,
      Supplier<Engine> engine,
      boolean mayOverwrite)
      throws IOException {
    List<String> untraced =
        replaced.stream()
            .filter(entry -> entry.content().rows() == LoadedContent.UNTRACED)
            .map(LoadedFile::name)
            .toList();
    if (!untraced.isEmpty()) {
      throw UserException.usage(
          "Cannot reload "
              + Messages.some(untraced, 10)
              + ", since some rows from there have no _source to find them by. Nothing was loaded.",
          "Use --mark-loaded to keep those rows, or load the files into a new table.");
    }
    Map<String, Long> rows =
        load.deleteInCommit(
            engine,
            replaced.stream().map(entry -> entry.content().id()).collect(Collectors.toSet()));
    for (LoadedFile entry : replaced) {
      long found = rows.getOrDefault(entry.content().id(), 0L);
      if (entry.content().rows() == LoadedContent.SHARED) {
        throw UserException.usage(
            "Reloading would delete rows that the file does not have, since its log went on in a"
                + " longer file. That log was last loaded from "
                + entry.name()
                + ". Nothing was loaded.",
            "Reload the longest file of that log, or keep the rows with --mark-loaded.");
      }
      if (found > entry.content().rows() && !mayOverwrite) {
        throw UserException.usage(
            "The table has "
                + Messages.count(found, "row")
                + " of the log in "
                + entry.name()
                + ", and only "
                + Messages.number(entry.content().rows())
                + " came from this version of it. Nothing was loaded.",
            "Add --overwrite to replace them all.");
      }
    }
    List<String> thinned =
        replaced.stream()
            .filter(entry -> rows.getOrDefault(entry.content().id(), 0L) < entry.content().rows())
            .map(
                entry ->
                    entry.name()
                        + " ("
                        + Messages.number(rows.getOrDefault(entry.content().id(), 0L))
                        + " left of "
                        + Messages.number(entry.content().rows())
                        + ")")
            .toList();
    if (!thinned.isEmpty() && load.hasLostSources()) {
      throw UserException.usage(
          "Cannot reload "
              + Messages.some(thinned, 10)
              + ", since the table was made anew without the _source of its rows. Nothing was"
              + " loaded.",
          "Use --mark-loaded to keep those rows, or load the files into a new table.");
    }
    if (!thinned.isEmpty() && !mayOverwrite) {
      throw UserException.usage(
          "Rows have been deleted since they were loaded from "
              + Messages.some(thinned, 10)
              + ". Nothing was loaded.",
          "Add --overwrite to reload anyway. That brings back the deleted rows that the files still"
              + " have.");
    }
    return rows.values().stream().mapToLong(Long::longValue).sum();
  }
}
