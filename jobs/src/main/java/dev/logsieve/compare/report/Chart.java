package dev.logsieve.compare.report;

import dev.logsieve.reader.error.Messages;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;

/** A bar for each arm's mean, with a dot for each of its runs. Positions are percentages. */
public record Chart(String title, List<Bar> bars) {
  /** One arm. {@code colour} is a place in the page's palette. */
  public record Bar(String name, String value, String width, List<String> dots, int colour) {}

  public static Chart of(
      String title,
      Map<String, List<Double>> series,
      DoubleFunction<String> unit,
      Palette palette) {
    double most = series.values().stream().flatMap(List::stream).max(Double::compare).orElse(0.0);
    List<Bar> bars = new ArrayList<>();
    series.forEach(
        (name, values) -> {
          List<String> dots =
              values.stream()
                  .filter(value -> value > 0)
                  .map(value -> percent(value, most))
                  .toList();
          bars.add(
              new Bar(
                  name,
                  unit.apply(mean(values)),
                  percent(mean(values), most),
                  dots,
                  palette.colourOf(name)));
        });
    return new Chart(title, bars);
  }

  /** Leaves room for a dot at the far end. */
  private static String percent(double value, double most) {
    return Messages.decimal(most == 0 ? 0 : 97 * value / most, 2);
  }

  /** Geometric, as in the table, unless a value is zero. */
  private static double mean(List<Double> values) {
    return values.contains(0.0)
        ? values.stream().mapToDouble(Double::doubleValue).average().orElseThrow()
        : Ranking.mean(values);
  }
}
