package dev.logsieve.compare.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.metrics.Measurements;
import dev.logsieve.reader.error.Messages;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The table cells, charts and JSON that compare and history have in common. */
public final class Figures {
  private Figures() {}

  /** The cells for the mean, the spread, the ratio and its interval. */
  public static List<String> timing(List<Double> millis, Ranking.@Nullable Ratio ratio) {
    if (millis.isEmpty()) {
      return List.of("-", "-", "-", "-");
    }
    return List.of(
        Messages.duration(Ranking.mean(millis)),
        Messages.duration(Collections.min(millis))
            + " to "
            + Messages.duration(Collections.max(millis)),
        ratio == null ? "-" : Messages.decimal(ratio.value(), 2),
        ratio == null || ratio.low() == null || ratio.high() == null
            ? "-"
            : Messages.decimal(ratio.low(), 2) + " to " + Messages.decimal(ratio.high(), 2));
  }

  public static void putRatio(ObjectNode json, Ranking.@Nullable Ratio ratio) {
    json.put("ratio", ratio == null ? null : (Double) ratio.value());
    json.put("ratio_low", ratio == null ? null : ratio.low());
    json.put("ratio_high", ratio == null ? null : ratio.high());
  }

  /** The longest task over the median one, in the stage that did the most work. */
  public static double skew(Measurements measured) {
    return measured.stages().stream()
        .max(Comparator.comparingLong(Measurements.StageTimes::totalMs))
        .map(stage -> (double) stage.maxMs() / Math.max(1, stage.medianMs()))
        .orElse(0.0);
  }

  /** Draws charts of the same runs. */
  public record Charts<T>(Map<String, List<T>> runs, Palette palette) {
    public Chart of(String title, ToDoubleFunction<T> measure, DoubleFunction<String> unit) {
      Map<String, List<Double>> series = new LinkedHashMap<>();
      runs.forEach(
          (name, own) -> series.put(name, own.stream().map(measure::applyAsDouble).toList()));
      series.values().removeIf(List::isEmpty);
      return Chart.of(title, series, unit, palette);
    }
  }
}
