package dev.logsieve.pipeline.output.record;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/**
 * The list of the files that an output has loaded, as one run sees it. It is searched, and never
 * held whole.
 */
public interface FileList {
  /** Starts an empty list if the stored one is missing or damaged. Returns whether it did. */
  boolean replaceLostList();

  /** Whether there is a table yet. */
  boolean exists();

  /**
   * Every {@code --records} that a content of the list was read with. It is known after {@link
   * #byPath}.
   */
  Set<String> forms();

  /** The newest entries with some paths. An archive has one for each member. */
  List<LoadedFile> byPath(Set<String> paths) throws IOException;

  /**
   * The newest entry of each content that has one of these keys, or is similar to one of these
   * beginnings.
   */
  List<LoadedFile> contents(Set<Long> keys, Collection<Beginning> beginnings) throws IOException;
}
