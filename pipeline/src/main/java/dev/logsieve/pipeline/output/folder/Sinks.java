package dev.logsieve.pipeline.output.folder;

import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.error.Failure;
import dev.logsieve.reader.error.UserException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.lang3.StringUtils;

/** Ends the sinks of one run together. */
public final class Sinks {
  private Sinks() {}

  /** Swaps all folders or none. Tables cannot be rolled back, and so come last. */
  public static void commit(List<Sink> sinks) throws IOException {
    for (Sink sink : sinks) {
      sink.prepareCommit();
    }
    Abort.publishing(
        () -> {
          if (!folders(sinks).isEmpty()) {
            Publication.swap(folders(sinks));
          }
          List<Sink> done =
              new ArrayList<>(
                  sinks.stream().filter(sink -> sink.publication().isPresent()).toList());
          for (Sink sink : ListUtils.removeAll(sinks, done)) {
            try {
              sink.commit();
            } catch (IOException | RuntimeException failure) {
              if (sinks.size() == 1) {
                throw failure;
              }
              throw halfDone(failure, sinks, done, sink);
            }
            done.add(sink);
          }
        });
  }

  /** Whatever the cause, running again is the remedy, so the status is not that of a refusal. */
  private static UserException halfDone(
      Exception failure, List<Sink> all, List<Sink> done, Sink failed) {
    List<Sink> later = ListUtils.removeAll(all, ListUtils.union(done, List.of(failed)));
    return UserException.environment(
        Failure.of(failure).message(),
        (done.isEmpty()
                ? "No other output is new."
                : "These outputs are new: " + StringUtils.join(done, "; ") + ".")
            + (later.isEmpty()
                ? ""
                : " These are as they were: " + StringUtils.join(later, "; ") + "."));
  }

  public static void close(List<Sink> sinks) {
    try {
      sinks.forEach(Sink::close);
    } finally {
      Publication.close(folders(sinks));
    }
  }

  private static List<Publication> folders(List<Sink> sinks) {
    return sinks.stream().flatMap(sink -> sink.publication().stream()).toList();
  }
}
