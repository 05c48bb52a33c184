package dev.logsieve.intersect.list;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.scan.Counts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What became of a list's lines, as _run.json has it. Each is blank, skipped, or one of the rows.
 *
 * @param rows those that are accepted, rejected or empty
 * @param empty rows whose URL cell is empty
 * @param entries those of the accepted rows; a line of a hosts file may have several
 */
public record ListSummary(
    long rows,
    long accepted,
    long rejected,
    long empty,
    long skipped,
    long blank,
    long entries,
    int files,
    long bytes) {
  public static ListSummary of(Counts counts, int files) {
    long empty = counts.tally(ListFormat.EMPTY_URLS);
    long skipped = counts.tally(ListFormat.SKIPPED);
    return new ListSummary(
        counts.accepted() + counts.rejected() + empty,
        counts.accepted(),
        counts.rejected(),
        empty,
        skipped,
        counts.blank() - empty - skipped,
        counts.tally(ListFormat.ENTRIES),
        files,
        counts.bytes());
  }

  /** Lines for the summary: these counts, and how each file was read. */
  public List<String> notes(List<ListLayout> layouts) {
    Map<String, List<String>> filesByLayout = new LinkedHashMap<>();
    layouts.forEach(
        layout ->
            filesByLayout
                .computeIfAbsent(layout.describe(), text -> new ArrayList<>())
                .add(layout.file()));
    List<String> notes = new ArrayList<>();
    notes.add(
        "List: "
            + Messages.count(entries, "URL")
            + ", "
            + Messages.count(empty, "empty cell")
            + ", "
            + Messages.count(rejected, "rejected row")
            + ", "
            + Messages.number(skipped)
            + " skipped as headers, titles or comments");
    filesByLayout.forEach((layout, names) -> notes.add(Messages.some(names, 3) + ": " + layout));
    return notes;
  }
}
