package dev.logsieve.intersect.list;

import dev.logsieve.pipeline.csv.Separator;
import dev.logsieve.reader.error.Messages;
import java.io.Serializable;
import java.util.List;

/**
 * How one list file is read.
 *
 * @param list the --list argument that reached it
 * @param titles the rows at its top that are skipped, and are neither its header nor comments
 * @param dataOffset where the first row after the titles and the header starts
 */
public record ListLayout(
    String file,
    String list,
    Columns columns,
    Content content,
    List<String> titles,
    long dataOffset)
    implements Serializable {

  /**
   * How its rows are cut.
   *
   * @param url the URL's cell, counting from 0
   * @param heading that column's header, or empty
   */
  public record Columns(Separator separator, int url, String heading, int width)
      implements Serializable {}

  /** What its entries are. Comments and the forms of block lists do not exist in other text. */
  public enum Content {
    TEXT,
    ADDRESSES,
    /** Addresses among Adblock's rules, where one with a path and no scheme is a pattern. */
    ADBLOCK
  }

  /** The layout in words, for the summary. */
  public String describe() {
    return (columns.separator == Separator.NONE
            ? "one column"
            : Messages.label(columns.separator) + "-separated, URLs in column " + (columns.url + 1))
        + (columns.heading.isEmpty() ? "" : " (" + Messages.printable(columns.heading) + ")")
        + (titles.isEmpty()
            ? ""
            : "; skipped at the top: "
                + Messages.some(titles.stream().map(title -> '"' + title + '"').toList(), 5));
  }
}
