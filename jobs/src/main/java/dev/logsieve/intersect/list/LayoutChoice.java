package dev.logsieve.intersect.list;

import dev.logsieve.intersect.keys.Match;
import dev.logsieve.intersect.list.Sample.SampleRow;
import dev.logsieve.pipeline.csv.Separator;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.Secrets;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.ByteSample;
import dev.logsieve.reader.files.Content;
import dev.logsieve.reader.files.InputFile;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.files.Unpacker;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.records.UsualCauses;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;

/**
 * Works out from a list file's first rows its URL column, whether that holds addresses, and where
 * the data starts; or says why it cannot. In doubt a row is data, since a title that is taken for
 * an entry matches nothing, and an entry that is taken for a title is a missed hit.
 */
record LayoutChoice(
    String file, Sample sample, ListSettings settings, Match match, boolean isMatchChosen) {
  private static final int HEAD_BYTES = 1 << 20;
  private static final int USUAL_TITLES = 4;
  private static final Pattern COLUMN_NAME =
      Pattern.compile("(?i)(host|domain)_?name|[a-z_]+_(url|host|domain)");
  private static final Pattern USUAL_HEADER =
      Pattern.compile("(?i)(url|domain|host|link|site|website)s?|address(es)?");

  private static final Pattern IP_ADDRESS =
      Pattern.compile(
          "(?:\\d+(?:\\.\\d+){3}|(?=.*::|(?:\\p{XDigit}+:){6})[\\p{XDigit}:.]+)(?:/\\d+)?");

  /** The layout of a file, or one for each member of an archive. */
  static List<ListLayout> of(
      Storage storage, InputFile listed, ListSettings settings, Match match, boolean isMatchChosen)
      throws IOException {
    List<ListLayout> layouts = new ArrayList<>();
    try (Unpacker contents = new Unpacker(storage, Split.whole(listed))) {
      for (Content content = contents.next(); content != null; content = contents.next()) {
        layouts.add(of(content, listed.argument(), settings, match, isMatchChosen));
      }
    }
    return layouts;
  }

  private static ListLayout of(
      Content content, String argument, ListSettings settings, Match match, boolean isMatchChosen)
      throws IOException {
    String file = content.name();
    InputStream text = settings.encoding().lines(content.bytes());
    byte[] head = text.readNBytes(HEAD_BYTES);
    Slice start = new Slice().set(head, 0, head.length);
    if (!ByteSample.EMPTY.with(start).isText()) {
      throw UserException.data(
          ("The list "
                  + file
                  + " is not "
                  + settings.encoding().name()
                  + " text. "
                  + UsualCauses.ofContent(start).orElse(""))
              .strip(),
          "For text in another encoding, name it with --set intersect.list.encoding=NAME.");
    }
    if (settings.separator().isEmpty()) {
      JsonList.refuse(file, head, text);
    }
    if (head.length == HEAD_BYTES) {
      head = Arrays.copyOf(head, ArrayUtils.lastIndexOf(head, (byte) '\n') + 1);
    }
    return new LayoutChoice(
            file,
            new SeparatorChoice(file, head, settings).choose(),
            settings,
            match,
            isMatchChosen)
        .choose(argument);
  }

  private ListLayout choose(String argument) {
    Optional<SampleRow> header =
        looksForHeader() ? sample.header(settings.headerName()) : Optional.empty();
    Sample data = header.map(sample::below).orElse(sample);
    int column = settings.columnIndex().orElseGet(() -> column(header));
    int usual = isOneColumn() ? 1 : header.map(row -> row.cells().size()).orElse(data.usualWidth());
    boolean addresses = match.needsHost() || holdsAddresses(data, column);
    List<SampleRow> skipped =
        header.isPresent()
            ? sample.rows().subList(0, sample.rows().indexOf(header.get()) + 1)
            : top(column, usual, addresses);
    Optional<SampleRow> last = skipped.stream().reduce((above, below) -> below);
    Optional<SampleRow> heading =
        header.or(
            () ->
                last.filter(row -> isOneColumn() ? isHeader(row, 0) : row.cells().size() >= usual));
    int width =
        isOneColumn() ? 1 : Math.max(usual, heading.map(row -> row.cells().size()).orElse(0));
    if (column >= width && !sample.rows().isEmpty()) {
      throw doubt("has no column " + (column + 1));
    }
    if (!settings.separator().equals(Optional.of(Separator.NONE))
        && (match.needsHost() || !isMatchChosen)) {
      SplitRanges.otherColumn(data.body(), heading, column, width)
          .ifPresent(
              other -> {
                throw splitRanges(column, other);
              });
    }
    return new ListLayout(
        file,
        Secrets.mask(argument),
        new ListLayout.Columns(
            sample.separator(), column, heading.map(row -> row.cell(column)).orElse(""), width),
        !addresses
            ? ListLayout.Content.TEXT
            : isAdblock(data) ? ListLayout.Content.ADBLOCK : ListLayout.Content.ADDRESSES,
        skipped.stream()
            .filter(row -> !row.marked() && !heading.equals(Optional.of(row)))
            .map(SampleRow::whole)
            .toList(),
        last.map(row -> row.offset() + 1).orElse(0L));
  }

  private boolean isOneColumn() {
    return sample.separator() == Separator.NONE;
  }

  /** In one column, "url" is a header only at the top, like the other usual ones. */
  private boolean looksForHeader() {
    return settings.header().orElse(true)
        && (match != Match.ADDRESS || settings.column().isPresent())
        && (!isOneColumn() || (settings.column().isPresent() && settings.columnIndex().isEmpty()));
  }

  private int column(Optional<SampleRow> header) {
    if (header.isPresent()) {
      List<Integer> named = header.get().columnsNamed(settings.headerName());
      if (named.size() > 1) {
        throw doubt("has several columns headed " + settings.headerName());
      }
      return named.get(0);
    }
    if (settings.column().isPresent() && !sample.rows().isEmpty()) {
      throw doubt("has no column headed " + settings.headerName());
    }
    if (isOneColumn() || sample.rows().isEmpty()) {
      return 0;
    }
    List<SampleRow> body = sample.body().stream().dropWhile(row -> !row.isWide()).toList();
    List<Integer> columns =
        Stream.<IntPredicate>of(
                column ->
                    match == Match.ADDRESS
                        && 2
                                * body.stream()
                                    .filter(row -> IP_ADDRESS.matcher(row.cell(column)).matches())
                                    .count()
                            >= body.size(),
                column ->
                    Sample.mostly(body, column, kind -> kind == CellKind.URL)
                        || namesHosts(body, column),
                column -> Sample.mostly(body, column, CellKind::isAddress),
                column -> isUsualHeader(sample.unmarked().get(0), column))
            .map(rule -> IntStream.range(0, sample.usualWidth()).filter(rule).boxed().toList())
            .filter(found -> !found.isEmpty())
            .findFirst()
            .orElseThrow(() -> doubt("has no column of URLs"));
    if (columns.size() > 1) {
      throw SplitRanges.otherColumn(
              body,
              sample.aboveBody().filter(SampleRow::isWide),
              columns.get(0),
              sample.usualWidth())
          .stream()
          .mapToObj(other -> splitRanges(columns.get(0), other))
          .findFirst()
          .orElseGet(() -> doubt("has several columns of URLs"));
    }
    return columns.get(0);
  }

  /** Where hosts are matched, a column headed "domain" rivals one of links, such as to reports. */
  private boolean namesHosts(List<SampleRow> body, int column) {
    return (match == Match.HOST || match == Match.DOMAIN)
        && sample.aboveBody().filter(row -> isUsualHeader(row, column)).isPresent()
        && Sample.mostly(body, column, CellKind::isAddress);
  }

  /** Most rows must be addresses. A few at the top may be titles, and a #tag counts against. */
  private boolean holdsAddresses(Sample data, int column) {
    int found = 0;
    int others = 0;
    int titles = 0;
    for (SampleRow row : data.rows()) {
      if (row.marked() && !row.kind(column).isAddress()) {
        others += row.whole().matches("[#!][\\p{L}\\p{N}_]+") ? 1 : 0;
      } else if (row.single() || row.kind(column).isAddress()) {
        found++;
      } else if (row.kind(column) != CellKind.EMPTY && (found > 0 || ++titles > USUAL_TITLES)) {
        others++;
      }
    }
    return found > others;
  }

  private static boolean isAdblock(Sample data) {
    return data.rows().stream().anyMatch(row -> row.whole().startsWith("||"));
  }

  /** The titles and the comments among them, down to any row with a usual header. */
  private List<SampleRow> top(int column, int width, boolean addresses) {
    int end = 0;

    List<SampleRow> rows = sample.rows();
    for (int index = 0; index < rows.size() && settings.header().orElse(true); index++) {
      SampleRow row = rows.get(index);
      if (row.marked() && addresses && (isOneColumn() || !row.kind(column).isAddress())) {
        continue;
      }
      boolean header = isHeader(row, column);
      boolean promised = end == 0 && settings.header().isPresent();
      if (!header && !promised && !(addresses && isTitle(row, column, width))) {
        break;
      }
      end = index + 1;
      if (header
          || (row.cells().size() >= Math.max(2, width)
              && IntStream.range(0, width).anyMatch(cell -> isUsualHeader(row, cell)))) {
        break;
      }
    }
    return rows.subList(0, end);
  }

  /** Among IP addresses, any name is a header, such as ip or cidr. */
  private boolean isHeader(SampleRow row, int column) {
    return isUsualHeader(row, column)
        || (match == Match.ADDRESS
            && row.cells().size() >= sample.usualWidth()
            && row.cell(column).matches("[\\p{L}_][^:\\s]*"));
  }

  private static boolean isUsualHeader(SampleRow row, int column) {
    return USUAL_HEADER.matcher(row.cell(column)).matches() && !row.kinds().contains(CellKind.URL);
  }

  private boolean isTitle(SampleRow row, int column, int width) {
    if (row.kind(column).isAddress() || (isOneColumn() && row.single())) {
      return false;
    }
    if (isOneColumn()) {
      // An address with a remark after it is an entry in a form that is not read.
      String[] words = StringUtils.split(row.whole(), " \u00a0\u3000");
      return words.length > 1 && !CellKind.of(words[0].split("[,;]", 2)[0]).isAddress();
    }
    // With columns: a row that is too short, names its column, or has words where the rest have
    // URLs or numbers.
    List<SampleRow> below = sample.below(row).body();
    IntPredicate isLabel =
        index ->
            row.cell(index).matches("\\p{L}[\\p{L}_ ]*")
                && Sample.mostly(
                    below, index, kind -> kind == CellKind.URL || kind == CellKind.NUMBER);
    return row.cells().size() <= column
        || COLUMN_NAME.matcher(row.cell(column)).matches()
        || (match == Match.ADDRESS && row.cell(column).matches("\\p{L}[\\w ]*"))
        || row.cell(column).contains(" ")
        || (row.cell(column).isEmpty() && row.cells().stream().skip(1).allMatch(String::isEmpty))
        || IntStream.range(0, width).anyMatch(isLabel);
  }

  private UserException splitRanges(int column, int other) {
    return UserException.data(
        "In the list %s, columns %d and %d seem to make ranges of addresses together. One of them alone would match only one address of each."
            .formatted(file, column + 1, other + 1),
        "Write each range in one column, as in 203.0.113.0/24. If they are single addresses, remove"
            + " column "
            + (other + 1)
            + ".");
  }

  private UserException doubt(String problem) {
    List<String> cells =
        sample.aboveBody().filter(SampleRow::isWide).orElse(sample.body().get(0)).cells();
    List<String> numbered =
        IntStream.range(0, cells.size())
            .mapToObj(index -> (index + 1) + ": " + cells.get(index))
            .toList();
    return UserException.data(
        "The list "
            + file
            + " "
            + problem
            + ". Its columns are "
            + Messages.some(numbered, 50)
            + ".",
        "Choose one with --list-column NAME or NUMBER, or take whole rows with --set"
            + " intersect.list.separator=none.");
  }
}
