package dev.logsieve.intersect.list;

import dev.logsieve.intersect.keys.AddressRanges;
import dev.logsieve.intersect.keys.JoinKeys;
import dev.logsieve.intersect.keys.KeyProfile;
import dev.logsieve.pipeline.csv.Cells;
import dev.logsieve.pipeline.csv.CsvRows;
import dev.logsieve.pipeline.csv.Separator;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.json.Bytes;
import dev.logsieve.reader.json.RejectReason;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.json.TextBuffer;
import dev.logsieve.reader.records.Lines;
import dev.logsieve.reader.scan.Counts;
import dev.logsieve.reader.scan.SplitAccount;
import dev.logsieve.reader.scan.SplitFormat;
import dev.logsieve.reader.scan.TextViews;
import dev.logsieve.reader.spark.SparkInternals;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Reads one split of a URL list, or one member of an archive. Each row is accepted, rejected, or
 * else counted as blank; of those, the tallies say which were skipped and which had an empty URL
 * cell.
 */
final class ListDecoder implements SplitFormat.Decoder {
  private final ListFormat format;
  private final ListLayout layout;
  private final ListLayout.Columns columns;
  private final SplitAccount account;
  private final Consumer<InternalRow> out;
  private final Lines lines;
  private final CsvRows rows;
  private final JoinKeys joinKeys;
  private final UTF8String list;
  private final TextBuffer entry = new TextBuffer();
  private final Slice entryView = new Slice();
  private final BitSet shapes = new BitSet();
  private String example = "";
  private long emptyUrls;
  private long skipped;
  private long entries;
  private long keyBytes;

  ListDecoder(
      ListFormat format,
      ListLayout layout,
      Lines lines,
      SplitAccount account,
      Consumer<InternalRow> out) {
    this.format = format;
    this.layout = layout;
    this.columns = layout.columns();
    this.account = account;
    this.out = out;
    this.lines = lines;
    this.rows = new CsvRows(layout.file(), lines, columns.separator(), format.encoding());
    this.joinKeys = new JoinKeys(format.match());
    this.list = UTF8String.fromString(layout.list());
  }

  @Override
  public boolean decodeNext() throws IOException {
    if (!lines.next()) {
      return false;
    }
    account.line();
    try {
      if (decodeRow()) {
        account.accept();
      } else {
        account.blank();
      }
    } catch (Rejection rejection) {
      if (isSkipped()) {
        skipped++;
        account.blank();
      } else {
        account.reject(
            rows.offset(),
            rows.number(),
            rows.length(),
            rejection,
            rows.raw(),
            () -> cause(rejection));
      }
    }
    return true;
  }

  /** Says whether the row had an entry. */
  private boolean decodeRow() throws IOException, Rejection {
    rows.read();
    Cells cells = rows.cells();
    if (cells.filled() == 0) {
      return false;
    }
    if (isSkipped()) {
      skipped++;
      return false;
    }
    if (columns.separator() == Separator.NONE
        && layout.content() != ListLayout.Content.TEXT
        && !cells.isQuoted(0)) {
      return decodeAddress(rows.text());
    }
    return decodeCells(cells);
  }

  /** In a file with columns, a full row that has a URL is an entry however it starts. */
  private boolean isSkipped() {
    if (rows.offset() < layout.dataOffset()) {
      return true;
    }
    Cells cells = rows.cells();
    return layout.content() != ListLayout.Content.TEXT
        && BlockListSyntax.startsLikeComment(rows.text())
        && !(cells.count() >= columns.width()
            && CellKind.of(cells.get(columns.url()).toString()).isAddress());
  }

  private boolean decodeCells(Cells cells) throws Rejection {
    if (cells.count() < columns.width()) {
      cells.splitAtEveryTab();
    }
    checkWidth(cells);
    if (cells.get(columns.url()).isEmpty()) {
      emptyUrls++;
      return false;
    }
    entry.clear();
    for (int index = 0;
        format.withEntries() && index < Math.min(cells.count(), columns.width());
        index++) {
      if (index > 0) {
        entry.append('\t');
      }
      appendOnOneLine(format.encoding().checked(cells.get(index)));
    }
    Slice url = format.encoding().checked(cells.get(columns.url()));
    if (format.match().needsHost() && BlockListSyntax.mayApplyTo(url)) {
      url = withoutAdblock(url);
    }
    emit(joinKeys.ofEntry(url), url, entry.view(entryView));
    return true;
  }

  private void checkWidth(Cells cells) throws Rejection {
    if (cells.count() <= columns.url() || cells.filled() > columns.width()) {
      throw new Rejection(
          RejectReason.MALFORMED,
          Rejection.Fault.CELLS,
          "the row has "
              + Messages.count(cells.filled(), "cell")
              + ", and the file "
              + Messages.count(columns.width(), "column"));
    }
  }

  /** Tabs and line breaks inside a cell become spaces, so that an entry is one line. */
  private void appendOnOneLine(Slice cell) {
    for (int position = cell.start(); position < cell.end(); position++) {
      byte next = cell.bytes()[position];
      if (next != '\r') {
        entry.append(next == '\t' || next == '\n' ? ' ' : next);
      }
    }
  }

  /** A row of a one-column list of addresses, which may be in one of the forms of block lists. */
  private boolean decodeAddress(Slice line) throws Rejection {
    boolean plain = !BlockListSyntax.mayApplyTo(line);
    if (!plain) {
      line.set(line.bytes(), line.start(), BlockListSyntax.commentStart(line)).trim();
    }
    format.encoding().checked(line);
    Optional<List<String>> hosts =
        plain ? Optional.empty() : BlockListSyntax.hosts(line.toString());
    if (hosts.isPresent()) {
      return decodeHosts(hosts.get());
    }
    if (!plain && Bytes.find(line.bytes(), line.start(), line.end(), '\t') < line.end()) {
      checkWidth(rows.cells());
    }
    Slice url =
        plain && layout.content() != ListLayout.Content.ADBLOCK ? line : withoutAdblock(line);
    emit(joinKeys.ofEntry(url), url, line);
    return true;
  }

  private Slice withoutAdblock(Slice url) throws Rejection {
    String text = url.toString();
    Optional<String> host = BlockListSyntax.adblockHost(text);
    boolean isPattern =
        layout.content() == ListLayout.Content.ADBLOCK
            && !text.contains("//")
            && text.matches(".*/.*|[-_.].*|.*[-_]");
    if (host.isEmpty()
        && format.match().needsHost()
        && (isPattern || BlockListSyntax.isAdblockRule(text))) {
      throw new Rejection(RejectReason.MALFORMED, "an Adblock rule that is not just ||HOST^");
    }
    return host.map(Slice::of).orElse(url);
  }

  /**
   * The row is accepted or rejected whole, so no host is emitted until all are known to be valid.
   */
  private boolean decodeHosts(List<String> hosts) throws Rejection {
    List<byte[]> keys = new ArrayList<>();
    for (String host : hosts) {
      keys.add(joinKeys.ofEntry(Slice.of(host)).copy());
    }
    for (int index = 0; index < keys.size(); index++) {
      Slice host = Slice.of(hosts.get(index));
      emit(new Slice().set(keys.get(index), 0, keys.get(index).length), host, host);
    }
    skipped += hosts.isEmpty() ? 1 : 0;
    return !hosts.isEmpty();
  }

  private void emit(Slice joinKey, Slice url, Slice written) {
    if (!format.isMatchChosen() && AddressRanges.isRange(url)) {
      throw UserException.data(
          layout.file()
              + " has the range of addresses "
              + url
              + ", which would not match the addresses inside it.",
          "Give --match address to match the addresses inside it, or --match exact to compare every"
              + " entry as text.");
    }
    if (entries++ == 0) {
      example = KeyProfile.quote(url);
    }
    keyBytes += joinKey.length();
    shapes.set(joinKeys.shape(joinKey));
    out.accept(
        SparkInternals.row(
            format.withEntries()
                ? new Object[] {TextViews.of(joinKey), TextViews.of(written), list}
                : new Object[] {TextViews.of(joinKey)}));
  }

  private String cause(Rejection rejection) {
    if (rejection.reason() == RejectReason.NOT_UTF8) {
      return "Save the list as UTF-8, or name its encoding, as in --set intersect.list.encoding=GBK"
          + " (or windows-1252, Shift_JIS, UTF-16).";
    }
    if (rejection.fault() != Rejection.Fault.CELLS) {
      return "";
    }
    return columns.separator().isCsv()
        ? "In a CSV, a cell that holds the separator needs double quotes around it."
        : "In a tab or one-column file each row is one line, and only a quoted cell may hold a"
            + " tab.";
  }

  @Override
  public void finish() {
    account.tally(Counts.TEXT_BYTES, lines.bytesPassed());
    account.tally(ListFormat.EMPTY_URLS, emptyUrls);
    account.tally(ListFormat.SKIPPED, skipped);
    account.tally(ListFormat.ENTRIES, entries);
    account.tally(ListFormat.KEY_BYTES, keyBytes);
    format.profile().addShapes(shapes);
    format.profile().addExample(example);
  }
}
