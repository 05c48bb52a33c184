package dev.logsieve.compare;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.compare.report.Chart;
import dev.logsieve.compare.report.Figures;
import dev.logsieve.compare.report.Palette;
import dev.logsieve.compare.report.Ranking;
import dev.logsieve.compare.report.Report;
import dev.logsieve.pipeline.error.ExitStatus;
import dev.logsieve.pipeline.metrics.Measurements;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.reader.error.Messages;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.math3.stat.StatUtils;

/** Turns a comparison's outcome into its report. */
public final class ComparisonReport {
  private static final String METHOD =
      "Each arm ran once to warm up, and those results were checked against each other. Then came"
          + " the timed rounds, in rotating order. A time is the geometric mean of the rounds, and"
          + " a ratio that of two such times. An arm ties with the fastest unless its 95% interval"
          + " lies above 1. In the charts, a bar is the mean and a dot is one round.";

  private final ComparisonResult comparison;
  private final Palette palette;

  private ComparisonReport(ComparisonResult comparison, Palette palette) {
    this.palette = palette;
    this.comparison = comparison;
  }

  /** {@code facts} say what was run, and on what. */
  public static Report of(ComparisonResult comparison, Map<String, String> facts, Palette palette) {
    ComparisonReport report = new ComparisonReport(comparison, palette);
    List<String> failures =
        comparison.results().stream()
            .filter(arm -> arm.failure != null)
            .map(arm -> arm.name + " failed: " + arm.failureMessage())
            .toList();
    List<Report.Item> items =
        facts.entrySet().stream()
            .map(fact -> new Report.Item(fact.getKey(), fact.getValue()))
            .toList();
    return new Report(
        comparison.title(),
        METHOD,
        List.of(report.section()),
        items,
        ListUtils.union(comparison.notes(), failures),
        report.json(facts));
  }

  private Report.Section section() {
    List<List<String>> table = new ArrayList<>();
    table.add(List.of("arm", "rows", "result", "time", "spread", "ratio", "95% interval", "CPU"));
    List<Report.Mismatch> mismatches = new ArrayList<>();
    List<Report.Item> plans = new ArrayList<>();
    for (ArmResult arm : comparison.byRank()) {
      List<String> row =
          new ArrayList<>(
              List.of(
                  arm.name, arm.failure == null ? Messages.number(arm.rows) : "-", result(arm)));
      row.addAll(
          Figures.timing(
              arm.series(each -> each.times().wallMs()),
              comparison.ranking().ratios().get(arm.name)));
      row.add(
          arm.runs.isEmpty()
              ? "-"
              : Messages.duration(Ranking.mean(arm.series(each -> each.times().cpuMs()))));
      table.add(row);
      Difference difference = arm.difference;
      if (difference != null) {
        mismatches.add(
            new Report.Mismatch(
                difference.describe(arm.name, comparison.reference()),
                difference.extraExamples(),
                difference.missingExamples()));
      }
      if (!arm.plan.isEmpty()) {
        plans.add(new Report.Item(arm.name + ": " + arm.description, arm.plan));
      }
    }
    String tone = comparison.status() == ExitStatus.DONE ? comparison.verdict().tone() : "differ";
    return new Report.Section(
        "", comparison.text(), tone, table, mismatches, tips(), List.of(), charts(), plans);
  }

  private static String result(ArmResult arm) {
    return arm.failure != null ? "failed" : arm.difference != null ? "differs" : "equal";
  }

  /** Each finding once, with the evidence of the first arm that shows it. */
  private List<Report.Tip> tips() {
    Map<String, Report.Tip> tips = new LinkedHashMap<>();
    for (ArmResult arm : comparison.results()) {
      arm.advice.forEach(
          (finding, advice) ->
              tips.merge(
                  finding,
                  new Report.Tip(arm.name, advice),
                  (first, next) ->
                      new Report.Tip(first.arms() + ", " + next.arms(), first.advice())));
    }
    return List.copyOf(tips.values());
  }

  private List<Chart> charts() {
    Map<String, List<Measurements>> runs = new LinkedHashMap<>();
    comparison.byRank().forEach(arm -> runs.put(arm.name, arm.runs));
    Figures.Charts<Measurements> charts = new Figures.Charts<>(runs, palette);
    return List.of(
        charts.of("Wall time", each -> each.times().wallMs(), Messages::duration),
        charts.of("CPU time", each -> each.times().cpuMs(), Messages::duration),
        charts.of("GC time", each -> each.times().gcMs(), Messages::duration),
        charts.of("Serialization time", each -> each.times().serializationMs(), Messages::duration),
        charts.of("Shuffle", each -> each.volumes().shuffleBytes(), Messages::size),
        charts.of("Spill", each -> each.volumes().spillBytes(), Messages::size),
        charts.of(
            "Peak memory of a task", each -> each.volumes().peakMemoryBytes(), Messages::size),
        charts.of(
            "Task skew: longest over median",
            Figures::skew,
            ratio -> Messages.decimal(ratio, 1) + "×"));
  }

  private ObjectNode json(Map<String, String> facts) {
    ObjectNode json =
        Json.object()
            .put("format", 1)
            .put("title", comparison.title())
            .put("equal", comparison.equal());
    comparison
        .verdict()
        .putIn(json)
        .put("verdict", comparison.text())
        .put("reference", comparison.reference());
    json.set("facts", Json.tree(facts));
    ArrayNode arms = json.putArray("arms");
    for (ArmResult arm : comparison.results()) {
      ObjectNode entry =
          arms.addObject()
              .put("name", arm.name)
              .put("description", arm.description)
              .put("baseline", arm.baseline);
      entry.put("result", result(arm)).put("rows", arm.failure == null ? (Long) arm.rows : null);
      entry.put("failure", arm.failure == null ? null : arm.failureMessage());
      entry.set(
          "wall_ms", Json.tree(arm.runs.stream().map(each -> each.times().wallMs()).toList()));
      double[] times = arm.runs.stream().mapToDouble(each -> each.times().wallMs()).toArray();
      entry.put("median_ms", times.length == 0 ? null : (Double) StatUtils.percentile(times, 50));
      entry.put(
          "mean_ms",
          times.length == 0
              ? null
              : (Double) Ranking.mean(arm.series(each -> each.times().wallMs())));
      Figures.putRatio(entry, comparison.ranking().ratios().get(arm.name));
      entry.set("difference", arm.difference == null ? null : Json.tree(arm.difference));
      entry.set("advice", Json.tree(arm.advice.values()));
      entry.set("metrics", Json.tree(arm.runs.stream().map(Measurements::toJson).toList()));
      entry.put("plan", arm.plan).put("scan_work", arm.scanWork.orElse(null));
      entry.set(
          "same_plan",
          Json.tree(
              arm.twins(comparison.results()).stream()
                  .map(ArmResult::name)
                  .filter(other -> !other.equals(arm.name))
                  .toList()));
    }
    return json;
  }
}
