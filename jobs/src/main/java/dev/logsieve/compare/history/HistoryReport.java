package dev.logsieve.compare.history;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.compare.report.Figures;
import dev.logsieve.compare.report.Palette;
import dev.logsieve.compare.report.Ranking;
import dev.logsieve.compare.report.Report;
import dev.logsieve.compare.report.Timeline;
import dev.logsieve.compare.report.Verdict;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.reader.error.Messages;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import org.apache.commons.lang3.StringUtils;

/** Ranks the strategies of past runs, for each job apart, by their wall time per GB of input. */
final class HistoryReport {
  private static final String METHOD =
      "Figures are per GB of input as stored. The runs read different data, so their rows were not"
          + " checked against each other; compare does that. A time is a geometric mean, and a"
          + " ratio that of two such times. A strategy ties with the fastest unless its 95%"
          + " interval lies above 1. In the charts, a bar is the mean and a dot is one run.";

  private final ObjectNode json =
      Json.object()
          .put("format", 1)
          .put("title", "history")
          .putNull("equal")
          .putNull("winner")
          .putNull("best")
          .putNull("best_by_cpu");
  private final Palette palette = new Palette();
  private final ArrayNode jobs = json.putArray("jobs");
  private final ArrayNode arms = json.putArray("arms");

  private HistoryReport() {}

  static Report of(String folder, Collection<PastRun> runs, List<String> skipped) {
    Map<List<Object>, List<PastRun>> groups = new LinkedHashMap<>();
    PastRun.byFieldsRead(runs).stream()
        .sorted(Comparator.comparing(PastRun::job).thenComparing(PastRun::time))
        .forEach(
            run ->
                groups
                    .computeIfAbsent(List.of(run.job(), run.settings()), key -> new ArrayList<>())
                    .add(run));
    HistoryReport report = new HistoryReport();
    List<Report.Section> sections = new ArrayList<>();
    List<Report.Item> facts = new ArrayList<>(List.of(new Report.Item("folder", folder)));
    Map<String, Integer> variants = new HashMap<>();
    for (List<PastRun> group : groups.values()) {
      int variant = variants.merge(group.get(0).job(), 1, Integer::sum);
      String heading = group.get(0).job() + (variant == 1 ? "" : " (settings " + variant + ")");
      sections.add(report.section(heading, group));
      facts.add(
          new Report.Item(heading, StringUtils.join(group.get(0).settings().entrySet(), "; ")));
    }
    if (sections.size() == 1) {
      for (String field : List.of("winner", "best", "best_by_cpu")) {
        report.json.set(field, report.jobs.get(0).get(field));
      }
    }
    report.json.set("skipped", Json.tree(skipped));
    return new Report("history", METHOD, sections, facts, skipped, report.json);
  }

  private Report.Section section(String heading, List<PastRun> group) {
    Map<String, List<PastRun>> runs = new TreeMap<>();
    group.forEach(
        run -> runs.computeIfAbsent(run.strategy(), strategy -> new ArrayList<>()).add(run));
    Ranking ranking = rank(runs, "wall_ms");
    Verdict verdict = new Verdict(ranking, rank(runs, "cpu_ms"), "run", false);
    verdict.putIn(jobs.addObject().put("job", heading)).put("verdict", verdict.text());
    Figures.Charts<PastRun> charts = new Figures.Charts<>(runs, palette);
    List<List<String>> table = new ArrayList<>();
    table.add(
        List.of(
            "strategy", "runs", "CPU per GB", "wall per GB", "spread", "ratio", "95% interval"));
    runs.forEach(
        (strategy, own) -> {
          List<String> row =
              new ArrayList<>(
                  List.of(
                      strategy,
                      Messages.number(own.size()),
                      Messages.duration(Ranking.mean(series(own, "cpu_ms")))));
          row.addAll(Figures.timing(series(own, "wall_ms"), ranking.ratios().get(strategy)));
          table.add(row);
          Figures.putRatio(arm(heading, strategy, own), ranking.ratios().get(strategy));
        });
    return new Report.Section(
        heading,
        verdict.text(),
        verdict.tone(),
        table,
        List.of(),
        List.of(),
        List.of(
            timeline("Wall time per GB, by day", runs, run -> run.perGigabyte("wall_ms")),
            timeline("CPU time per GB, by day", runs, run -> run.perGigabyte("cpu_ms"))),
        List.of(
            charts.of("Wall time per GB", run -> run.perGigabyte("wall_ms"), Messages::duration),
            charts.of("CPU time per GB", run -> run.perGigabyte("cpu_ms"), Messages::duration),
            charts.of("GC time per GB", run -> run.perGigabyte("gc_ms"), Messages::duration),
            charts.of("Shuffle per GB", run -> run.perGigabyte("shuffle_bytes"), Messages::size),
            charts.of("Spill per GB", run -> run.perGigabyte("spill_bytes"), Messages::size)),
        List.of());
  }

  private static Ranking rank(Map<String, List<PastRun>> runs, String metric) {
    Map<String, List<Double>> times = new TreeMap<>();
    runs.forEach((strategy, own) -> times.put(strategy, series(own, metric)));
    return Ranking.of(times, times.keySet(), Ranking.Design.INDEPENDENT);
  }

  private ObjectNode arm(String job, String strategy, List<PastRun> runs) {
    ObjectNode arm =
        arms.addObject()
            .put("name", strategy)
            .put("job", job)
            .put("rows", runs.stream().mapToLong(PastRun::rows).sum());
    arm.set("dates", Json.tree(runs.stream().map(PastRun::day).toList()));
    arm.set("wall_ms", Json.tree(runs.stream().map(run -> run.metrics().path("wall_ms")).toList()));
    arm.set("wall_ms_per_gb", Json.tree(series(runs, "wall_ms")));
    arm.set("cpu_ms_per_gb", Json.tree(series(runs, "cpu_ms")));
    return arm;
  }

  private static List<Double> series(List<PastRun> runs, String metric) {
    return runs.stream().map(run -> run.perGigabyte(metric)).toList();
  }

  private Timeline timeline(
      String title, Map<String, List<PastRun>> runs, ToDoubleFunction<PastRun> millis) {
    List<PastRun> all =
        runs.values().stream()
            .flatMap(List::stream)
            .sorted(Comparator.comparing(PastRun::time))
            .toList();
    double most = Math.max(1e-9, all.stream().mapToDouble(millis).max().orElseThrow());
    PastRun first = all.get(0);
    PastRun last = all.get(all.size() - 1);
    double span = Math.max(1, Duration.between(first.time(), last.time()).toMillis());
    List<Timeline.Line> lines = new ArrayList<>();
    runs.forEach(
        (name, own) -> {
          List<Timeline.Dot> dots = new ArrayList<>();
          for (PastRun run : own) {
            double value = millis.applyAsDouble(run);
            dots.add(
                new Timeline.Dot(
                    Messages.decimal(
                        3 + 94 * (Duration.between(first.time(), run.time()).toMillis() / span), 2),
                    Messages.decimal(100 - 95 * value / most, 2),
                    name + ", " + run.day() + ": " + Messages.duration(value)));
          }
          lines.add(new Timeline.Line(name, palette.colourOf(name), dots));
        });
    return new Timeline(title, Messages.duration(most), first.day(), last.day(), lines);
  }
}
