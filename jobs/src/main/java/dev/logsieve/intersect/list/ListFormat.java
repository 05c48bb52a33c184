package dev.logsieve.intersect.list;

import dev.logsieve.intersect.keys.KeyProfile;
import dev.logsieve.intersect.keys.Match;
import dev.logsieve.pipeline.csv.TextEncoding;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Content;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.LineLimit;
import dev.logsieve.reader.files.Parallel;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.files.Unpacker;
import dev.logsieve.reader.records.Lines;
import dev.logsieve.reader.scan.SplitAccount;
import dev.logsieve.reader.scan.SplitFormat;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * URL lists as a row for each entry: its {@code join_key} and, if asked for, the {@code entry} as
 * it is written and the {@code list} that it is in.
 *
 * @param layouts for each file its layout, or those of its members if it is an archive
 */
public record ListFormat(
    List<List<ListLayout>> layouts,
    TextEncoding encoding,
    LineLimit maxLine,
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
  public static List<List<ListLayout>> layouts(
      Storage storage, FileListing files, ListSettings settings, Match match, boolean isMatchChosen)
      throws IOException {
    return Parallel.map(
        files.files(), file -> LayoutChoice.of(storage, file, settings, match, isMatchChosen));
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
    return encoding.splittable()
        && layouts.get(file).stream().noneMatch(layout -> layout.columns().separator().isCsv());
  }

  @Override
  public Optional<String> describe(int file) {
    return layouts.get(file).stream()
        .map(ListLayout::describe)
        .distinct()
        .reduce((one, other) -> one + "; " + other);
  }

  @Override
  public Decoders openTask() {
    return (split, contents, account, rows) ->
        new Members(contents, layouts.get(split.file()).iterator(), account, rows);
  }

  /** Gives each content of a split a decoder with its own layout. */
  private final class Members implements Decoder {
    private final Unpacker contents;
    private final Iterator<ListLayout> remaining;
    private final SplitAccount account;
    private final Consumer<InternalRow> rows;
    private @Nullable ListDecoder current;

    Members(
        Unpacker contents,
        Iterator<ListLayout> layouts,
        SplitAccount account,
        Consumer<InternalRow> rows) {
      this.contents = contents;
      this.remaining = layouts;
      this.account = account;
      this.rows = rows;
    }

    @Override
    public boolean decodeNext() throws IOException {
      while (current == null || !current.decodeNext()) {
        finishMember();
        Content content = contents.next();
        if (content == null) {
          return false;
        }
        if (!remaining.hasNext()) {
          throw UserException.data(
              content.name() + " is new since the run began.",
              "Run the job when nothing is rewriting the list.");
        }
        account.enter(content.name(), "");
        Lines lines = new Lines(content.with(encoding.lines(content.bytes())), maxLine);
        current = new ListDecoder(ListFormat.this, remaining.next(), lines, account, rows);
      }
      return true;
    }

    private void finishMember() {
      if (current != null) {
        current.finish();
        current = null;
      }
    }

    @Override
    public void finish() {
      finishMember();
      contents.skipped().forEach(account::skipMember);
    }
  }
}
