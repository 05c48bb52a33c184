package dev.logsieve.pipeline.incremental;

import dev.logsieve.reader.error.UserException;

/** Says why a file is held back although it can be read, and how to settle it. */
final class Doubts {
  private Doubts() {}

  static UserException explain(Probe probe, Verdict.Hold hold) {
    String earlier = hold.earlier().name();
    return switch (hold.doubt()) {
      case EDITED ->
          UserException.data(
              probe.name()
                  + (hold.earlier().isHeld() ? " begins with " + earlier + ", which" : "")
                  + " was edited in place: it still has many of the records that were loaded, but"
                  + " does not continue them. Its old rows cannot be told from its new ones.",
              "Run once with --reload and its path to replace its rows, or with --mark-loaded to"
                  + " keep them as they are. Or restore the file.");
      case OTHER_FORM ->
          UserException.data(
              probe.name()
                  + " has grown, but its start was loaded with --records "
                  + hold.earlier().content().form()
                  + ".",
              "Run with that --records. Or run once with --reload and its path, to load all of it"
                  + " in the new way.");
      case MAY_BE_A_COPY ->
          UserException.data(
              probe.name() + " may be a shorter copy of " + earlier + ", which was loaded.",
              "Run once with --mark-loaded and its path if it is a copy, or with --reload if it is"
                  + " another log.");
    };
  }
}
