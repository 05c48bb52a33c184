package dev.logsieve.intersect.list;

import dev.logsieve.intersect.keys.Probes;
import dev.logsieve.pipeline.error.Secrets;
import dev.logsieve.pipeline.error.Words;
import dev.logsieve.pipeline.input.Lines;
import dev.logsieve.pipeline.json.RejectReason;
import dev.logsieve.pipeline.json.Rejection;
import dev.logsieve.pipeline.json.Slice;
import dev.logsieve.pipeline.json.TextBuffer;
import dev.logsieve.pipeline.ledger.SplitAccount;
import dev.logsieve.pipeline.scan.SplitFormat;
import dev.logsieve.pipeline.scan.TextViews;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Reads one split of a URL list. Rows with an empty URL cell are counted as blank, and tallied. */
final class ListParser implements SplitFormat.Decoder {
  private final ListLayout layout;
  private final SplitAccount account;
  private final ListRows rows;
  private final Consumer<InternalRow> out;
  private final Probes probes;
  private final boolean withEntries;
  private final TextBuffer entry = new TextBuffer();
  private final Slice entryView = new Slice();
  private final Object[] values;
  private final InternalRow row;
  private long emptyUrls;
  private long keyBytes;
  private boolean exampleTaken;

  ListParser(
      ListFormat format,
      ListLayout layout,
      Lines lines,
      SplitAccount account,
      Consumer<InternalRow> out) {
    this.out = out;
    this.layout = layout;
    this.account = account;
    this.rows = new ListRows(layout.file(), lines, layout.separator(), format.encoding());
    this.probes = new Probes(format.match());
    this.withEntries = format.wanted() == ListFormat.Wanted.ENTRIES;
    this.values = new Object[withEntries ? 2 : 1];
    this.row = new GenericInternalRow(values);
  }

  @Override
  public void decode() throws IOException {
    Optional.ofNullable(parse()).ifPresent(out);
  }

  private @Nullable InternalRow parse() throws IOException {
    account.line();
    try {
      rows.read();
      if (rows.offset() >= layout.dataOffset() && hasUrl(rows.cells())) {
        account.accept();
        return row(rows.cells());
      }
    } catch (Rejection rejection) {
      if (rows.offset() >= layout.dataOffset()) {
        account.reject(rows.offset(), rows.number(), rejection, rows.raw(), () -> cause(rejection));
        return null;
      }
    }
    account.blank();
    return null;
  }

  private boolean hasUrl(Cells cells) throws Rejection {
    int filled = cells.filled();
    if (filled == 0) {
      return false;
    }
    if (cells.count() <= layout.column() || filled > layout.width()) {
      throw new Rejection(
          RejectReason.MALFORMED,
          "the row has "
              + Words.count(filled, "cell")
              + ", and the file "
              + Words.count(layout.width(), "column"));
    }
    boolean empty = cells.get(layout.column()).isEmpty();
    emptyUrls += empty ? 1 : 0;
    return !empty;
  }

  private @Nullable InternalRow row(Cells cells) {
    if (withEntries) {
      values[1] = entry(cells);
    }
    Slice url = cells.get(layout.column());
    if (!exampleTaken) {
      exampleTaken = true;
      account.observations().exampleKey(Words.printable(Secrets.quotable(url.toString())));
    }
    keyBytes += url.length();
    Slice probe = probes.of(url);
    values[0] = probe == null ? UTF8String.EMPTY_UTF8 : TextViews.of(probe);
    return probe != null || withEntries ? row : null;
  }

  /** Tabs and line breaks inside a cell become spaces, so that an entry is one line. */
  private UTF8String entry(Cells cells) {
    entry.clear();
    for (int index = 0; index < Math.min(cells.count(), layout.width()); index++) {
      if (index > 0) {
        entry.append('\t');
      }
      Slice cell = cells.get(index);
      for (int position = cell.start(); position < cell.end(); position++) {
        byte next = cell.bytes()[position];
        if (next != '\r') {
          entry.append(next == '\t' || next == '\n' ? ' ' : next);
        }
      }
    }
    return TextViews.of(entry.view(entryView));
  }

  private String cause(Rejection rejection) {
    return rejection.reason() == RejectReason.NOT_UTF8
        ? "Save the list as UTF-8, or name its encoding, as in --set intersect.list.encoding=GBK"
            + " (or windows-1252, Shift_JIS, UTF-16)."
        : layout.separator().isCsv()
            ? "In a CSV, a cell that holds the separator needs double quotes around it."
            : "In a tab or one-column file each row is one line, and no cell may hold a tab.";
  }

  @Override
  public void finish() {
    account.tally(ListFormat.EMPTY_URLS, emptyUrls);
    account.tally(ListFormat.KEY_BYTES, keyBytes);
  }
}
