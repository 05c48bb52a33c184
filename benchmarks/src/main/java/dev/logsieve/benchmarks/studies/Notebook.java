package dev.logsieve.benchmarks.studies;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.compare.ArmResult;
import dev.logsieve.compare.ComparisonReport;
import dev.logsieve.compare.ComparisonResult;
import dev.logsieve.compare.report.Palette;
import dev.logsieve.compare.report.Report;
import dev.logsieve.pipeline.output.record.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a study has found so far, and the report that it makes. */
final class Notebook {
  private final List<ComparisonResult> comparisons = new ArrayList<>();
  private final List<Finding> findings = new ArrayList<>();
  private final Map<String, String> facts = new LinkedHashMap<>();

  /** Something that is measured once and not timed. The table's first row is its header. */
  record Finding(String heading, String summary, List<List<String>> table) {}

  void add(ComparisonResult comparison) {
    comparisons.add(comparison);
  }

  void add(Finding finding) {
    findings.add(finding);
  }

  void fact(String name, String text) {
    facts.put(name, text);
  }

  boolean allAgree() {
    return comparisons.stream()
        .flatMap(comparison -> comparison.results().stream())
        .allMatch(ArmResult::agrees);
  }

  /** The report of compare, with a section for each comparison and each finding. */
  Report report(Study study) {
    Palette palette = new Palette();
    List<Report> parts =
        comparisons.stream()
            .map(comparison -> ComparisonReport.of(comparison, facts, palette))
            .toList();
    List<Report.Section> sections = new ArrayList<>();
    for (Report part : parts) {
      Report.Section only = part.sections().get(0);
      // The advice is left out, since it names settings of logsieve's own jobs.
      sections.add(
          new Report.Section(
              part.title(),
              only.verdict(),
              only.tone(),
              only.table(),
              only.mismatches(),
              List.of(),
              List.of(),
              only.charts(),
              only.plans()));
    }
    for (Finding finding : findings) {
      sections.add(
          new Report.Section(
              finding.heading,
              finding.summary,
              "",
              finding.table,
              List.of(),
              List.of(),
              List.of(),
              List.of(),
              List.of()));
    }
    return new Report(
        "study " + study.name() + ": “" + study.claim() + "”",
        parts.get(0).method(),
        sections,
        parts.get(0).facts(),
        parts.stream().flatMap(part -> part.problems().stream()).toList(),
        json(study, parts));
  }

  /** As compare writes it, with the arms of all comparisons in one list. */
  private ObjectNode json(Study study, List<Report> parts) {
    ObjectNode json = parts.get(0).json().deepCopy();
    json.put("title", "study " + study.name()).put("claim", study.claim());
    json.put("equal", comparisons.stream().allMatch(ComparisonResult::equal));
    if (parts.size() > 1) {
      json.remove(List.of("best", "best_by_cpu"))
          .putNull("winner")
          .putNull("reference")
          .put("verdict", "See each comparison.");
    }
    ArrayNode arms = json.putArray("arms");
    ArrayNode comparisons = json.putArray("comparisons");
    for (Report part : parts) {
      ObjectNode own = part.json().deepCopy();
      own.get("arms").forEach(arm -> arms.add(((ObjectNode) arm).put("comparison", part.title())));
      comparisons.add(
          own.retain("title", "equal", "winner", "best", "best_by_cpu", "verdict", "reference"));
    }
    return json.set("findings", Json.tree(findings));
  }
}
