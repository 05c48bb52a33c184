package dev.logsieve.intersect.list;

import dev.logsieve.intersect.list.Sample.SampleRow;
import dev.logsieve.pipeline.error.UserException;
import dev.logsieve.pipeline.error.Words;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Works out a list file's separator from its first rows, or says why it cannot. */
final class SeparatorChoice {
  private final String file;
  private final byte[] head;
  private final ListSettings settings;

  SeparatorChoice(String file, byte[] head, ListSettings settings) {
    this.file = file;
    this.head = head;
    this.settings = settings;
  }

  /** The rows, cut by the separator that fits them. */
  Sample choose() throws IOException {
    if (settings.separator().isPresent()) {
      return sample(settings.separator().get());
    }
    Sample tabs = sample(Separator.TAB);
    if (hasWideHeader(tabs) || (wideRows(tabs) > 0 && 2 * wideRows(tabs) >= tabs.body().size())) {
      return tabs;
    }
    Optional<Sample> best =
        Stream.of(sample(Separator.COMMA), sample(Separator.SEMICOLON))
            .filter(sample -> hasWideHeader(sample) || 2 * wideRows(sample) > sample.body().size())
            .max(
                Comparator.comparing(this::hasWideHeader)
                    .thenComparing(SeparatorChoice::rowAboveFits)
                    .thenComparingLong(SeparatorChoice::wideRowsWithAddress));
    if (best.isEmpty() || isOneColumn(best.get())) {
      return new Sample(Separator.NONE, tabs.rows());
    }
    return best.get();
  }

  private Sample sample(Separator separator) throws IOException {
    return Sample.of(head, separator, settings.encoding());
  }

  /** Whether a header names the column among others, and is not just a title with a comma. */
  private boolean hasWideHeader(Sample sample) {
    OptionalInt header = sample.header(settings.headerName());
    if (header.isEmpty() || !sample.rows().get(header.getAsInt()).isWide()) {
      return false;
    }
    List<SampleRow> below = sample.from(header.getAsInt() + 1);
    return below.isEmpty() || below.stream().anyMatch(SampleRow::isWide);
  }

  private static long wideRows(Sample sample) {
    return sample.body().stream().filter(SampleRow::isWide).count();
  }

  private static long wideRowsWithAddress(Sample sample) {
    return sample.body().stream().filter(row -> row.isWide() && row.hasAddress()).count();
  }

  private static boolean rowAboveFits(Sample sample) {
    int width = Sample.usualWidth(sample.body());
    return sample.aboveBody().filter(row -> row.cells().size() == width).isPresent();
  }

  /** Rows that read "URL,more" may be two cells, or one URL with a comma. Only a header tells. */
  private boolean isOneColumn(Sample sample) {
    if (hasWideHeader(sample) || rowAboveFits(sample) || settings.columnIndex().isPresent()) {
      return false;
    }
    List<SampleRow> body = sample.body();
    if (2 * body.stream().filter(SeparatorChoice::couldBeOneUrl).count() <= body.size()) {
      return false;
    }
    if (sample.header(settings.headerName()).isPresent() || settings.header().orElse(false)) {
      return sample.aboveBody().filter(SampleRow::isWide).isEmpty();
    }
    String name = Words.label(sample.separator());
    throw UserException.data(
        file
            + " has no header, and most rows read like \""
            + Words.printable(String.join("" + sample.separator().symbol(), body.get(0).cells()))
            + "\": the "
            + name
            + " may separate columns, or be part of the URL.",
        "Say which: --list-column 1 or --set intersect.list.separator="
            + name
            + " for columns, or --set intersect.list.separator=none for whole URLs.");
  }

  private static boolean couldBeOneUrl(SampleRow row) {
    return !row.startsQuoted()
        && row.look(0).isAddress()
        && row.cells().get(0).contains("/")
        && row.cells().stream().skip(1).anyMatch(cell -> !cell.isEmpty());
  }
}
