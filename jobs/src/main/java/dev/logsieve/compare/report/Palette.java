package dev.logsieve.compare.report;

import java.util.ArrayList;
import java.util.List;

/** Gives an arm one colour in every chart, and a built-in arm the same one in every report. */
public final class Palette {
  /** As many as report.mustache has. */
  private static final int COLOURS = 10;

  private final List<String> arms =
      new ArrayList<>(List.of("dataframe", "rdd", "sql", "dataset", "stock"));

  public int colourOf(String arm) {
    if (!arms.contains(arm)) {
      arms.add(arm);
    }
    return arms.indexOf(arm) % COLOURS;
  }
}
