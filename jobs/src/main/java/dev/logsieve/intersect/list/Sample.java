package dev.logsieve.intersect.list;

import dev.logsieve.pipeline.error.UserException;
import dev.logsieve.pipeline.input.Lines;
import dev.logsieve.pipeline.input.Split;
import dev.logsieve.pipeline.json.Rejection;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The first rows of a list file that are not empty, as one separator would cut them. */
record Sample(Separator separator, List<SampleRow> rows) {
  private static final int MOST_ROWS = 500;
  private static final int MOST_TITLE_ROWS = 50;
  private static final int MOST_LINKS_IN_TITLES = 2;
  private static final Pattern URL = Pattern.compile("(?i)(?:[a-z][a-z0-9+.-]*:)?//\\S[^\t]*");
  private static final Pattern HOST_OR_PATH =
      Pattern.compile(
          "(?:\\*?\\.)?(?:(?:[\\p{L}\\p{N}_-]{1,63}\\.){1,20}(?:\\p{L}{2,}|xn--[\\w-]+)\\.?"
              + "|\\d{1,3}(?:\\.\\d{1,3}){3})(?::\\d+)?(?:[/?#][^\t]*)?|/[^\t]*");

  /** What a cell looks like. */
  enum Look {
    EMPTY,
    URL,
    HOST_OR_PATH,
    OTHER;

    boolean isAddress() {
      return this == URL || this == HOST_OR_PATH;
    }
  }

  /** One row. */
  record SampleRow(long offset, List<String> cells, List<Look> looks, boolean startsQuoted) {
    Look look(int column) {
      return column < looks.size() ? looks.get(column) : Look.EMPTY;
    }

    boolean hasAddress() {
      return looks.stream().anyMatch(Look::isAddress);
    }

    boolean isWide() {
      return cells.size() > 1;
    }

    List<Integer> columnsNamed(String name) {
      return IntStream.range(0, cells.size())
          .filter(column -> cells.get(column).equalsIgnoreCase(name))
          .boxed()
          .toList();
    }
  }

  static Sample of(byte[] head, Separator separator, ListEncoding encoding) throws IOException {
    Lines lines =
        new Lines(new ByteArrayInputStream(head), 0, Split.TO_THE_END, head.length + 1, 4096);
    ListRows reader = new ListRows("", lines, separator, encoding);
    List<SampleRow> rows = new ArrayList<>();
    while (rows.size() < MOST_ROWS && lines.next()) {
      try {
        reader.read();
      } catch (Rejection forTheScanToReport) {
        // Its cells still show the file's layout.
      } catch (UserException openQuote) {
        break;
      }
      Cells cells = reader.cells();
      if (cells.filled() > 0) {
        List<String> texts =
            IntStream.range(0, cells.count())
                .mapToObj(index -> cells.get(index).toString())
                .toList();
        List<Look> looks = texts.stream().map(Sample::look).toList();
        rows.add(new SampleRow(reader.offset(), texts, looks, cells.isQuoted(0)));
      }
    }
    return new Sample(separator, rows);
  }

  private static Look look(String cell) {
    if (cell.isEmpty()) {
      return Look.EMPTY;
    }
    if (URL.matcher(cell).matches()) {
      return Look.URL;
    }
    return HOST_OR_PATH.matcher(cell).matches() ? Look.HOST_OR_PATH : Look.OTHER;
  }

  /** The first row that passes a test, or 0 if none does. */
  int first(Predicate<SampleRow> test) {
    return IntStream.range(0, rows.size())
        .filter(row -> test.test(rows.get(row)))
        .findFirst()
        .orElse(0);
  }

  List<SampleRow> from(int row) {
    return rows.subList(Math.min(row, rows.size()), rows.size());
  }

  /** The rows from the first one that has an address. */
  List<SampleRow> body() {
    return from(first(SampleRow::hasAddress));
  }

  /** The row just above the body. */
  Optional<SampleRow> aboveBody() {
    int body = first(SampleRow::hasAddress);
    return body == 0 ? Optional.empty() : Optional.of(rows.get(body - 1));
  }

  /** The header row that has a cell with this name. */
  OptionalInt header(String name) {
    OptionalInt found = OptionalInt.empty();
    int links = 0;
    for (int index = 0;
        index < Math.min(MOST_TITLE_ROWS, rows.size()) && links <= MOST_LINKS_IN_TITLES;
        index++) {
      SampleRow row = rows.get(index);
      List<Integer> named = row.looks.contains(Look.URL) ? List.of() : row.columnsNamed(name);
      if (!named.isEmpty() && (links == 0 || isHeaderBelowLink(index, named.get(0)))) {
        found = OptionalInt.of(index);
      }
      links += row.hasAddress() ? 1 : 0;
    }
    return found;
  }

  /** A title may hold a link. A row of data may also happen to be named "url". */
  private boolean isHeaderBelowLink(int index, int column) {
    return rows.subList(0, index).stream().noneMatch(row -> row.look(column).isAddress())
        && mostly(from(index + 1), column, Look::isAddress);
  }

  /** Whether most filled cells of a column look a certain way. */
  static boolean mostly(List<SampleRow> rows, int column, Predicate<Look> test) {
    List<Look> filled =
        rows.stream().map(row -> row.look(column)).filter(look -> look != Look.EMPTY).toList();
    return 2 * filled.stream().filter(test).count() > filled.size();
  }

  /** The most usual number of cells; of equally usual ones, the first. */
  static int usualWidth(List<SampleRow> rows) {
    Map<Integer, Integer> counts = new LinkedHashMap<>();
    rows.forEach(row -> counts.merge(row.cells.size(), 1, Integer::sum));
    return counts.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(1);
  }
}
