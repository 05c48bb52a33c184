package dev.logsieve.intersect.list;

import dev.logsieve.pipeline.csv.Cells;
import dev.logsieve.pipeline.csv.CsvRows;
import dev.logsieve.pipeline.csv.Separator;
import dev.logsieve.pipeline.csv.TextEncoding;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Content;
import dev.logsieve.reader.files.LineLimit;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.records.Lines;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** The first rows of a list file that are not empty, as one separator would cut them. */
record Sample(Separator separator, List<SampleRow> rows) {
  private static final int MOST_ROWS = 500;
  private static final int MOST_ROWS_ABOVE_HEADER = 50;

  /**
   * One row.
   *
   * @param whole the line as one entry, less any comment after it
   * @param marked whether it starts as a comment does
   * @param single whether it is one entry in a block list's form, whatever separators it has
   */
  record SampleRow(
      long offset,
      String whole,
      List<String> cells,
      List<CellKind> kinds,
      boolean startsQuoted,
      boolean marked,
      boolean single) {
    CellKind kind(int column) {
      return column < kinds.size() ? kinds.get(column) : CellKind.EMPTY;
    }

    String cell(int column) {
      return column < cells.size() ? cells.get(column) : "";
    }

    boolean hasAddress() {
      return single || kinds.stream().anyMatch(CellKind::isAddress);
    }

    boolean isWide() {
      return cells.size() > 1;
    }

    /** Some feeds write their header as a comment. */
    List<Integer> columnsNamed(String name) {
      return IntStream.range(0, cells.size())
          .filter(
              column ->
                  cells.get(column).equalsIgnoreCase(name)
                      || (isWide()
                          && cells.get(column).replaceFirst("^#\\s*", "").equalsIgnoreCase(name)))
          .boxed()
          .toList();
    }
  }

  static Sample of(byte[] head, Separator separator, TextEncoding encoding) throws IOException {
    Lines lines =
        new Lines(
            Content.whole("", new ByteArrayInputStream(head)),
            new LineLimit(head.length + 1, "the sample"));
    CsvRows reader = new CsvRows("", lines, separator, encoding);
    List<SampleRow> rows = new ArrayList<>();
    for (int unmarked = 0; unmarked < MOST_ROWS && lines.next(); ) {
      try {
        reader.read();
      } catch (Rejection forTheScanToReport) {
        // Its cells still show the file's layout.
      } catch (UserException openQuote) {
        break;
      }
      if (reader.cells().filled() > 0) {
        rows.add(row(reader));
        unmarked += rows.get(rows.size() - 1).marked ? 0 : 1;
      }
    }
    return new Sample(separator, rows);
  }

  private static SampleRow row(CsvRows reader) {
    Cells cells = reader.cells();
    List<String> texts =
        IntStream.range(0, cells.count()).mapToObj(index -> cells.get(index).toString()).toList();
    Slice line = reader.text();
    int comment = BlockListSyntax.commentStart(line);
    String whole = new Slice().set(line.bytes(), line.start(), comment).trim().toString();
    boolean single =
        BlockListSyntax.hosts(whole).isPresent()
            || (BlockListSyntax.isAdblockRule(whole) && whole.matches("[|@].*|[^\\s,;]+#.*"))
            || (comment < line.end()
                && CellKind.of(whole).isAddress()
                && !StringUtils.containsAny(whole, "\t,;"));
    return new SampleRow(
        reader.offset(),
        whole,
        texts,
        texts.stream().map(CellKind::of).toList(),
        cells.isQuoted(0),
        BlockListSyntax.startsLikeComment(line),
        single);
  }

  /** The rows that say something of the layout: from the first with an address, less comments. */
  List<SampleRow> body() {
    List<SampleRow> plain = unmarked();
    List<SampleRow> body = plain.stream().dropWhile(row -> !row.hasAddress()).toList();
    return body.isEmpty() ? plain : body;
  }

  /** Where every row starts like a comment, they are the data. */
  List<SampleRow> unmarked() {
    List<SampleRow> plain = rows.stream().filter(row -> !row.marked).toList();
    return plain.isEmpty() ? rows : plain;
  }

  Optional<SampleRow> aboveBody() {
    int above = unmarked().size() - body().size();
    return above == 0 ? Optional.empty() : Optional.of(unmarked().get(above - 1));
  }

  Sample below(SampleRow row) {
    return new Sample(separator, rows.subList(rows.indexOf(row) + 1, rows.size()));
  }

  /**
   * The header with a cell of this name. No row of data is above it, though a title may have a
   * link.
   */
  Optional<SampleRow> header(String name) {
    SampleRow found = null;
    List<SampleRow> above = new ArrayList<>();
    for (int index = 0; index < rows.size() && above.size() < MOST_ROWS_ABOVE_HEADER; index++) {
      SampleRow row = rows.get(index);
      List<Integer> named = row.kinds.contains(CellKind.URL) ? List.of() : row.columnsNamed(name);
      if (!named.isEmpty()
          && above.stream().noneMatch(title -> title.kind(named.get(0)).isAddress())) {
        boolean first =
            above.isEmpty() && !(row.marked && below(row).usualWidth() != row.cells.size());
        if (first || mostly(below(row).unmarked(), named.get(0), CellKind::isAddress)) {
          found = row;
        }
      }
      if (!row.marked) {
        above.add(row);
      }
    }
    return Optional.ofNullable(found);
  }

  /** Whether most filled cells of a column look a certain way. */
  static boolean mostly(List<SampleRow> rows, int column, Predicate<CellKind> test) {
    List<CellKind> filled =
        rows.stream().map(row -> row.kind(column)).filter(kind -> kind != CellKind.EMPTY).toList();
    return 2 * filled.stream().filter(test).count() > filled.size();
  }

  /** The most usual number of cells in the body; of equally usual ones, the first. */
  int usualWidth() {
    Map<Integer, Integer> counts = new LinkedHashMap<>();
    body().forEach(row -> counts.merge(row.cells.size(), 1, Integer::sum));
    return counts.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(1);
  }
}
