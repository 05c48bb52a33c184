package dev.logsieve.pipeline.incremental;

import dev.logsieve.pipeline.output.record.LoadedFile;
import dev.logsieve.reader.files.Fingerprint;
import dev.logsieve.reader.files.InputFile;
import dev.logsieve.reader.files.Storage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The first bytes of a file, or of one member of an archive.
 *
 * @param index the place of the member in its archive, or 0
 * @param member {@code !/NAME}, or empty
 * @param whole of all its bytes, if it has fewer than a head
 */
record Probe(
    InputFile file,
    int index,
    String member,
    boolean isPlain,
    LoadedFile.Beginning beginning,
    @Nullable Fingerprint whole) {
  String path() {
    return Storage.display(file.path());
  }

  String name() {
    return path() + member;
  }

  /** Its entry in the list. The beginning has a head only if what is loaded has one. */
  LoadedFile entry(LoadedFile.Status status, boolean isWaiting, long resume, Fingerprint loaded) {
    return new LoadedFile(
        path(),
        member,
        file.length(),
        file.modified(),
        beginningOf(loaded),
        status,
        isWaiting,
        resume,
        loaded);
  }

  /** An entry which says that nothing is loaded under this name. No file has its size. */
  LoadedFile vacated() {
    return new LoadedFile(
        path(),
        member,
        -1,
        file.modified(),
        beginning.withoutHead(),
        LoadedFile.Status.WAITING,
        false,
        0,
        Fingerprint.EMPTY);
  }

  LoadedFile.Beginning beginningOf(Fingerprint part) {
    return part.length() < LoadedFile.Beginning.HEAD_BYTES ? beginning.withoutHead() : beginning;
  }

  /** Those under which anything is filed that it may begin with. */
  List<LoadedFile.Beginning> beginnings() {
    return beginning.head() == 0 ? List.of(beginning) : List.of(beginning.withoutHead(), beginning);
  }

  // A record's own would compare every host of every block.
  @Override
  public boolean equals(Object other) {
    return other instanceof Probe probe
        && index == probe.index
        && file.path().equals(probe.file.path());
  }

  @Override
  public int hashCode() {
    return file.path().hashCode() + index;
  }
}
