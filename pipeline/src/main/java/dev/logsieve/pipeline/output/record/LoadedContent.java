package dev.logsieve.pipeline.output.record;

import dev.logsieve.reader.files.Fingerprint;
import dev.logsieve.reader.files.Progress;
import dev.logsieve.reader.records.RecordSample;

/**
 * What a table has of one log, under whatever names it came.
 *
 * @param id the {@code _source.id} of its rows
 * @param edition tells apart the versions of a log that was edited, which share their id
 * @param form the {@code --records} that it was read with, or empty if that is not known
 * @param resume as {@link Progress#resume}
 * @param rows how many rows were loaded with its id, or {@link #UNTRACED} or {@link #SHARED}
 * @param sample empty if a release before 0.4.0 began to load it
 */
public record LoadedContent(
    String id,
    long edition,
    String form,
    Beginning beginning,
    Fingerprint loaded,
    long resume,
    long rows,
    RecordSample sample) {
  /** Some of its rows have no id. */
  public static final long UNTRACED = -1;

  /** Some of the rows with its id came from a longer file. */
  public static final long SHARED = -2;

  /** A content of which nothing is loaded. */
  public static LoadedContent empty(String id, long edition, long rows) {
    return new LoadedContent(
        id, edition, "", Beginning.NONE, Fingerprint.EMPTY, 0, rows, RecordSample.EMPTY);
  }

  /** The content of a file that is a copy of some of this. */
  public LoadedContent copy(Fingerprint bytes) {
    return new LoadedContent(id, edition, "", Beginning.NONE, bytes, 0, 0, RecordSample.EMPTY);
  }

  public LoadedContent withRows(long count) {
    return new LoadedContent(id, edition, form, beginning, loaded, resume, count, sample);
  }

  /** Whether a release before 0.4.0 loaded it, and so took no sample. */
  public boolean lacksSample() {
    return length() > 0 && beginning.first() != 0 && sample.size() == 0;
  }

  /** Of the entries with the same key that are no copies, the newest replaces all others. */
  public long key() {
    return Fingerprint.hash(id + " " + edition);
  }

  public long length() {
    return loaded.length();
  }

  /** Whether it is one record, such as a start-up line, which many files may begin with. */
  public boolean isSingleRecord() {
    return sample.size() == 1 || loaded.tail() == beginning.first();
  }
}
