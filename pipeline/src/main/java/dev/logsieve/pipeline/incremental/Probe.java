package dev.logsieve.pipeline.incremental;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.output.record.Beginning;
import dev.logsieve.pipeline.output.record.LoadedContent;
import dev.logsieve.pipeline.output.record.LoadedFile;
import dev.logsieve.reader.files.Fingerprint;
import dev.logsieve.reader.files.InputFile;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.records.Records;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The first bytes of a file, or of one member of an archive.
 *
 * @param index the place of the member in its archive, or 0
 * @param member {@code !/NAME}, or empty
 * @param openings by the name of each form that the table has been loaded with
 * @param head as {@link Beginning#head}
 * @param whole of all its bytes, if it has fewer than a head
 */
record Probe(
    InputFile file,
    int index,
    String member,
    boolean isPlain,
    Map<String, Records.Opening> openings,
    long head,
    @Nullable Fingerprint whole) {
  String path() {
    return Storage.display(file.path());
  }

  String name() {
    return path() + member;
  }

  /** The beginning of its first {@code length} bytes. */
  Beginning beginning(String form, long length) {
    Records.Opening opening = requireNonNull(openings.get(form));
    return new Beginning(
        opening.first(), opening.secondEnd() <= length ? opening.second() : 0, headOf(length));
  }

  long headOf(long length) {
    return length < Beginning.HEAD_BYTES ? 0 : head;
  }

  /** Its beginning in each form. */
  List<Beginning> beginnings() {
    return openings.keySet().stream()
        .map(form -> beginning(form, Long.MAX_VALUE))
        .distinct()
        .toList();
  }

  /** A number that stands for this name in this state. */
  long stamp() {
    return Fingerprint.hash(
        name()
            + " "
            + file.length()
            + " "
            + file.modified()
            + " "
            + head
            + " "
            + (whole == null ? 0 : whole.tail()));
  }

  /**
   * The id that its rows get if it is a new log. Every table chooses the same, so that their jobs
   * can share a scan. The id begins with the file's time, so that Iceberg's statistics rule out
   * most data files in a search for it.
   */
  String newId() {
    return HexFormat.of().toHexDigits((int) (file.modified() / 1000))
        + HexFormat.of().toHexDigits(stamp());
  }

  LoadedFile entry(
      LoadedFile.Status status, boolean isWaiting, boolean isCopy, LoadedContent content) {
    return new LoadedFile(
        path(), member, file.length(), file.modified(), status, isWaiting, isCopy, content);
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
