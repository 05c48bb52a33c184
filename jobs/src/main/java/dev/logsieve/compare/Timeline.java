package dev.logsieve.compare;

import dev.logsieve.pipeline.error.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** A dot for each past run, by its day. Positions are percentages, and the scale starts at 0. */
public record Timeline(String title, String top, String first, String last, List<Line> lines) {
  /** One run. */
  public record Dot(String across, String down, String label) {}

  /** One strategy's runs. */
  public record Line(String name, int colour, List<Dot> dots) {}

  static Timeline of(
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
    List<Line> lines = new ArrayList<>();
    runs.forEach(
        (name, own) -> {
          List<Dot> dots = new ArrayList<>();
          for (PastRun run : own) {
            double value = millis.applyAsDouble(run);
            dots.add(
                new Dot(
                    Words.decimal(
                        3 + 94 * (Duration.between(first.time(), run.time()).toMillis() / span), 2),
                    Words.decimal(100 - 95 * value / most, 2),
                    name + ", " + run.day() + ": " + Words.duration(value)));
          }
          lines.add(new Line(name, lines.size() % 6, dots));
        });
    return new Timeline(title, Words.duration(most), first.day(), last.day(), lines);
  }
}
