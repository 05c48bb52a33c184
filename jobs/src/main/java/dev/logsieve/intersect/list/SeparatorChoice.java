package dev.logsieve.intersect.list;

import dev.logsieve.intersect.list.Sample.SampleRow;
import dev.logsieve.pipeline.csv.Separator;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import java.io.IOException;
import java.util.Comparator;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Works out a list file's separator: the one that the header has, or else most rows. A tab comes
 * first, as commas and semicolons also occur in text.
 */
record SeparatorChoice(String file, byte[] head, ListSettings settings) {
  /** The rows, cut by the separator that fits them. */
  Sample choose() throws IOException {
    if (settings.separator().isPresent()) {
      return sample(settings.separator().get());
    }
    Sample tabs = sample(Separator.TAB);
    long tabbed = count(tabs, this::hasColumns);
    if (hasWideHeader(tabs) || (tabbed > 0 && 2 * tabbed >= tabs.body().size())) {
      return tabs;
    }
    return Stream.of(sample(Separator.COMMA), sample(Separator.SEMICOLON))
        .filter(
            sample -> hasWideHeader(sample) || (most(sample, this::hasColumns) && !isProse(sample)))
        .max(
            Comparator.comparing(this::hasWideHeader)
                .thenComparing(SeparatorChoice::rowAboveFits)
                .thenComparingLong(
                    sample -> count(sample, row -> row.isWide() && row.hasAddress())))
        .filter(sample -> !isInsideUrls(sample))
        .orElse(new Sample(Separator.NONE, tabs.rows()));
  }

  private Sample sample(Separator separator) throws IOException {
    return Sample.of(head, separator, settings.encoding());
  }

  private boolean hasColumns(SampleRow row) {
    return row.isWide() && (!row.single() || settings.columnIndex().orElse(0) > 0);
  }

  /** Whether a header names the column among others, and is not just a title with a comma. */
  private boolean hasWideHeader(Sample sample) {
    return sample
        .header(settings.headerName())
        .filter(SampleRow::isWide)
        .map(header -> sample.below(header).rows())
        .filter(below -> below.isEmpty() || below.stream().anyMatch(SampleRow::isWide))
        .isPresent();
  }

  /** Such as user agents: there is no address, and a space follows the separator. */
  private boolean isProse(Sample sample) {
    return settings.column().isEmpty()
        && !most(sample, SampleRow::hasAddress)
        && most(sample, row -> row.whole().contains(sample.separator().symbol() + " "));
  }

  private static boolean rowAboveFits(Sample sample) {
    return sample.aboveBody().filter(row -> row.cells().size() == sample.usualWidth()).isPresent();
  }

  /** Rows that read "URL,more" may be two cells, or one URL with a comma. Only a header tells. */
  private boolean isInsideUrls(Sample sample) {
    if (hasWideHeader(sample)
        || rowAboveFits(sample)
        || settings.columnIndex().isPresent()
        || !most(sample, SeparatorChoice::couldBeOneUrl)) {
      return false;
    }
    if (sample.header(settings.headerName()).isPresent() || settings.header().orElse(false)) {
      return sample.aboveBody().filter(SampleRow::isWide).isEmpty();
    }
    String name = Messages.label(sample.separator());
    throw UserException.data(
        file
            + " has no header, and most rows read like \""
            + Messages.printable(sample.body().get(0).whole())
            + "\": the "
            + name
            + " may separate columns, or be part of the URL.",
        "Say which: --list-column 1 or --set intersect.list.separator="
            + name
            + " for columns, or --set intersect.list.separator=none for whole URLs.");
  }

  private static boolean couldBeOneUrl(SampleRow row) {
    return !row.startsQuoted()
        && row.kind(0).isAddress()
        && row.cell(0).contains("/")
        && row.cells().stream().skip(1).anyMatch(cell -> !cell.isEmpty());
  }

  private static long count(Sample sample, Predicate<SampleRow> test) {
    return sample.body().stream().filter(test).count();
  }

  private static boolean most(Sample sample, Predicate<SampleRow> test) {
    return 2 * count(sample, test) > sample.body().size();
  }
}
