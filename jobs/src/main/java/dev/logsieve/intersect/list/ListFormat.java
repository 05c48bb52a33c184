package dev.logsieve.intersect.list;

import dev.logsieve.intersect.keys.KeyProfile;
import dev.logsieve.intersect.keys.Match;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.Parallel;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.scan.SplitFormat;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * URL lists as a row for each entry: its {@code join_key} and, if asked for, the {@code entry} as
 * it is written and the {@code list} that it is in.
 */
public record ListFormat(
    List<ListLayout> layouts,
    ListEncoding encoding,
    Match match,
    boolean isMatchChosen,
    boolean withEntries,
    KeyProfile profile)
    implements SplitFormat {
  /** The tally of rows whose URL cell is empty. */
  public static final String EMPTY_URLS = "empty_urls";

  /** The tally of headers, titles, comments, and the system's own lines of a hosts file. */
  public static final String SKIPPED = "skipped";

  /** The tally of entries. A line of a hosts file is one row, and may have several. */
  public static final String ENTRIES = "entries";

  /** The tally of the bytes of all join keys. */
  public static final String KEY_BYTES = "key_bytes";

  /** Judges each file from its start. */
  public static List<ListLayout> layouts(
      Storage storage, FileListing files, ListSettings settings, Match match) throws IOException {
    return Parallel.map(files.files(), file -> LayoutChoice.of(storage, file, settings, match));
  }

  @Override
  public StructType schema() {
    StructType keys = new StructType().add("join_key", DataTypes.StringType, false);
    return withEntries
        ? keys.add("entry", DataTypes.StringType).add("list", DataTypes.StringType)
        : keys;
  }

  @Override
  public boolean isSplittable(int file) {
    return encoding.splittable() && !layouts.get(file).columns().separator().isCsv();
  }

  @Override
  public Optional<String> describe(int file) {
    return Optional.of(layouts.get(file).describe());
  }

  @Override
  public InputStream prepare(InputStream bytes) throws IOException {
    return encoding.lines(bytes);
  }

  @Override
  public Decoders openTask() {
    return (split, lines, account, rows) ->
        new ListDecoder(this, layouts.get(split.file()), lines, account, rows);
  }
}
