package dev.logsieve.intersect.list;

import dev.logsieve.pipeline.error.Words;
import java.io.Serializable;

/**
 * How one list file is read.
 *
 * @param column the URL's cell, counting from 0
 * @param heading that column's header, or empty
 * @param width how many columns there are
 * @param dataOffset where the first row after the titles and the header starts
 */
public record ListLayout(
    String file,
    Separator separator,
    int column,
    String heading,
    int width,
    int rowsSkipped,
    long dataOffset)
    implements Serializable {

  /** The layout in words, for the summary. */
  public String describe() {
    return (separator == Separator.NONE ? "one column" : Words.label(separator) + "-separated")
        + ", URLs in column "
        + (column + 1)
        + (heading.isEmpty() ? "" : " (" + Words.printable(heading) + ")")
        + ", "
        + Words.count(rowsSkipped, "row")
        + " skipped at the top";
  }
}
