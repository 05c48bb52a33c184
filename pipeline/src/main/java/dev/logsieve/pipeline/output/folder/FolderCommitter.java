package dev.logsieve.pipeline.output.folder;

import static java.util.stream.Collectors.joining;

import dev.logsieve.pipeline.error.Cleanup;
import dev.logsieve.pipeline.output.Committer;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Holds the locks of all the folders of a run, and swaps their results in together. */
final class FolderCommitter implements Committer {
  // An abort closes this from another thread.
  private final List<FolderStaging> folders = new CopyOnWriteArrayList<>();
  private final List<OutputLock> locks = new CopyOnWriteArrayList<>();

  /**
   * The run's only one. It commits first, since a failed swap can be undone and a table's commit
   * cannot.
   */
  static FolderCommitter findOrAddTo(List<Committer> committers) {
    if (committers.isEmpty() || !(committers.get(0) instanceof FolderCommitter)) {
      committers.add(0, new FolderCommitter());
    }
    return (FolderCommitter) committers.get(0);
  }

  void lock(FolderStaging folder) throws IOException {
    locks.add(OutputLock.acquire(folder.output().storage(), folder.output().folder()));
    folders.add(folder);
  }

  @Override
  public void prepare() throws IOException {
    for (FolderStaging folder : folders) {
      folder.prepare();
    }
  }

  @Override
  public void commit() throws IOException {
    for (FolderStaging folder : folders) {
      folder.output().storage().rename(folder.sealedFolder(), folder.attempt().staged());
    }
    Swaps.commit(folders.stream().map(FolderStaging::attempt).toList());
    for (FolderStaging folder : folders) {
      Cleanup.attempt(
          "delete an old failure report",
          () -> folder.output().storage().delete(folder.output().reportFile()));
    }
  }

  /**
   * Every lock is kept until all the folders are cleaned up. The next run deletes whatever is left.
   */
  @Override
  public void close() {
    folders.forEach(
        folder ->
            Cleanup.attempt(
                "clean up beside " + folder.output(), () -> Swaps.recoverOwn(folder.attempt())));
    locks.forEach(lock -> Cleanup.attempt("release a lock", lock::close));
  }

  @Override
  public String toString() {
    return folders.stream().map(folder -> folder.output().name()).collect(joining("; "));
  }
}
