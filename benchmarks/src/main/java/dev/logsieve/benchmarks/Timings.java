package dev.logsieve.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.logsieve.pipeline.console.TextTable;
import dev.logsieve.reader.error.Messages;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.apache.commons.math3.stat.StatUtils;

/** The times of some arms over rounds in rotating order, as a table of ratios to the first arm. */
final class Timings {
  private final Map<String, List<Double>> times = new LinkedHashMap<>();
  private final Map<String, List<Double>> furtherGib = new LinkedHashMap<>();
  private final Map<String, Long> sizes = new HashMap<>();

  Timings(List<String> arms) {
    arms.forEach(arm -> times.put(arm, new ArrayList<>()));
  }

  List<String> order(int round) {
    List<String> order = new ArrayList<>(times.keySet());
    Collections.rotate(order, -round);
    return order;
  }

  void add(String arm, double seconds, Path output) {
    requireNonNull(times.get(arm)).add(seconds);
    sizes.put(arm, Files.exists(output) ? FileUtils.sizeOfDirectory(output.toFile()) : 0);
  }

  void addFurtherGib(String arm, double cpuSeconds) {
    furtherGib.computeIfAbsent(arm, first -> new ArrayList<>()).add(cpuSeconds);
  }

  String table() {
    String first = times.keySet().iterator().next();
    List<List<String>> table = new ArrayList<>();
    List<String> header = new ArrayList<>(List.of("arm"));
    if (!furtherGib.isEmpty()) {
      header.addAll(List.of("CPU s for each further GiB", "each round", "over " + first));
    }
    header.addAll(List.of("whole process, s", "each round", "over " + first, "output"));
    table.add(header);
    for (String arm : times.keySet()) {
      List<String> row = new ArrayList<>(List.of(arm));
      if (!furtherGib.isEmpty()) {
        row.addAll(cells(furtherGib, arm, first, 2));
      }
      row.addAll(cells(times, arm, first, 1));
      row.add(Messages.size(sizes.getOrDefault(arm, 0L)));
      table.add(row);
    }
    return TextTable.of(table);
  }

  /** An arm's median, its rounds, and its ratio to the first arm. */
  private static List<String> cells(
      Map<String, List<Double>> figures, String arm, String first, int digits) {
    List<Double> own = requireNonNull(figures.get(arm));
    return List.of(
        Messages.decimal(median(own), digits),
        own.stream().map(figure -> Messages.decimal(figure, digits)).collect(joining(" ")),
        Messages.decimal(median(own) / median(requireNonNull(figures.get(first))), 2));
  }

  private static double median(List<Double> times) {
    return StatUtils.percentile(times.stream().mapToDouble(Double::doubleValue).toArray(), 50);
  }
}
