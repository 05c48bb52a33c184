package dev.logsieve.compare.report;

import java.util.List;

/** A dot for each past run, by its day. Positions are percentages, and the scale starts at 0. */
public record Timeline(String title, String top, String first, String last, List<Line> lines) {
  /** One run. */
  public record Dot(String across, String down, String label) {}

  /** One strategy's runs. */
  public record Line(String name, int colour, List<Dot> dots) {}
}
