package dev.logsieve.compare.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.console.TextTable;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.Secrets;
import java.util.ArrayList;
import java.util.List;

/**
 * All that a report shows, as text and numbers ready for the template, and the JSON beside it.
 *
 * @param method how the figures were got
 * @param problems what went wrong or was left out, and what else a reader must know
 */
public record Report(
    String title,
    String method,
    List<Section> sections,
    List<Item> facts,
    List<String> problems,
    ObjectNode json) {
  /** A name and its text. */
  public record Item(String name, String text) {
    public Item {
      text = Secrets.mask(text);
    }
  }

  /** How two arms' rows differ. */
  public record Mismatch(String summary, List<String> extra, List<String> missing) {}

  /** Advice, with the arms that it concerns. */
  public record Tip(String arms, Advice advice) {}

  /**
   * One ranking.
   *
   * @param tone "win", "tie" or "differ"
   * @param table the first row is the header
   */
  public record Section(
      String heading,
      String verdict,
      String tone,
      List<List<String>> table,
      List<Mismatch> mismatches,
      List<Tip> tips,
      List<Timeline> timelines,
      List<Chart> charts,
      List<Item> plans) {

    public List<String> header() {
      return table.get(0);
    }

    public List<List<String>> body() {
      return table.subList(1, table.size());
    }

    public boolean hasMismatches() {
      return !mismatches.isEmpty();
    }

    public boolean hasTips() {
      return !tips.isEmpty();
    }

    public boolean hasPlans() {
      return !plans.isEmpty();
    }
  }

  public boolean hasProblems() {
    return !problems.isEmpty();
  }

  /** The report for a terminal. */
  String text() {
    List<String> lines = new ArrayList<>();
    for (Section section : sections) {
      lines.add((section.heading.isEmpty() ? "" : section.heading + ": ") + section.verdict);
      lines.add(TextTable.of(section.table));
      for (Mismatch mismatch : section.mismatches) {
        lines.add(mismatch.summary);
        mismatch.extra.forEach(row -> lines.add("  + " + Messages.printable(row)));
        mismatch.missing.forEach(row -> lines.add("  - " + Messages.printable(row)));
      }
      section.tips.forEach(
          tip ->
              lines.add(
                  tip.advice.finding()
                      + " ("
                      + tip.arms
                      + "): "
                      + tip.advice.evidence()
                      + ". "
                      + tip.advice.remedy()));
    }
    lines.addAll(problems);
    return String.join("\n", lines);
  }
}
