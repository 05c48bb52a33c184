package dev.logsieve.pipeline.output.record;

/**
 * One entry in a table's list of what was loaded: a file, or a member of an archive, as one run
 * found it.
 *
 * @param size the whole file's stored length. With {@code modified}, it lets a later run skip the
 *     file unopened.
 * @param isWaiting whether it has more after what is loaded, which is not a whole record yet
 * @param isCopy whether another entry says how much of the content is loaded. Of a copy's content
 *     only the id, the edition and the fingerprint are set.
 */
public record LoadedFile(
    String path,
    String member,
    long size,
    long modified,
    Status status,
    boolean isWaiting,
    boolean isCopy,
    LoadedContent content) {
  /** What a run did with a file. */
  public enum Status {
    NEW,
    CONTINUED,
    REPEATED,
    /** Nothing of it was loaded. */
    WAITING,
    RELOADED,
    MARKED,
    /**
     * It was edited, and nothing of it was loaded. The entry makes it known under other names too.
     */
    HELD
  }

  public String name() {
    return path + member;
  }

  public LoadedFile with(LoadedContent other) {
    return new LoadedFile(path, member, size, modified, status, isWaiting, isCopy, other);
  }

  public boolean isHeld() {
    return status == Status.HELD;
  }

  /**
   * Whether only its start was loaded, through another file. It has not been read on its own yet.
   */
  public boolean waitsWithAnother() {
    return status == Status.REPEATED && isWaiting;
  }
}
