package dev.logsieve.intersect.list;

import dev.logsieve.intersect.keys.Match;
import dev.logsieve.pipeline.input.FileListing;
import dev.logsieve.pipeline.input.Lines;
import dev.logsieve.pipeline.input.Split;
import dev.logsieve.pipeline.ledger.SplitAccount;
import dev.logsieve.pipeline.scan.SplitFormat;
import dev.logsieve.pipeline.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * URL lists as rows of {@code probe} and, if asked for, {@code entry}: the row's cells joined by
 * tabs. The probe is empty for a URL that can match nothing.
 */
public record ListFormat(
    List<ListLayout> layouts, ListEncoding encoding, Match match, Wanted wanted)
    implements SplitFormat {
  /** The tally of rows whose URL cell is empty. */
  public static final String EMPTY_URLS = "empty_urls";

  /** The tally of the bytes of all keys. */
  public static final String KEY_BYTES = "key_bytes";

  /** Which columns the rows have. */
  public enum Wanted {
    PROBES,
    ENTRIES
  }

  /** Judges each file from its start. */
  public static List<ListLayout> layouts(
      Storage storage, FileListing files, ListSettings settings) {
    return files.files().parallelStream()
        .map(
            file -> {
              try {
                return LayoutChoice.of(storage, file, settings);
              } catch (IOException failure) {
                throw new UncheckedIOException(failure);
              }
            })
        .toList();
  }

  @Override
  public StructType schema() {
    StructType probes = new StructType().add("probe", DataTypes.StringType);
    return wanted == Wanted.ENTRIES ? probes.add("entry", DataTypes.StringType) : probes;
  }

  @Override
  public boolean isSplittable(int file) {
    return encoding.splittable() && !layouts.get(file).separator().isCsv();
  }

  @Override
  public InputStream prepare(InputStream bytes) throws IOException {
    return encoding.lines(bytes);
  }

  @Override
  public Decoder open(Split split, Lines lines, SplitAccount account, Consumer<InternalRow> rows) {
    return new ListParser(this, layouts.get(split.file()), lines, account, rows);
  }
}
