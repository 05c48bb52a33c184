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

  String table() {
    Map.Entry<String, List<Double>> first = times.entrySet().iterator().next();
    List<List<String>> table = new ArrayList<>();
    table.add(List.of("arm", "median s", "each round", "over " + first.getKey(), "output"));
    times.forEach(
        (arm, own) ->
            table.add(
                List.of(
                    arm,
                    Messages.decimal(median(own), 1),
                    own.stream().map(time -> Messages.decimal(time, 1)).collect(joining(" ")),
                    Messages.decimal(median(own) / median(first.getValue()), 2),
                    Messages.size(sizes.getOrDefault(arm, 0L)))));
    return TextTable.of(table);
  }

  private static double median(List<Double> times) {
    return StatUtils.percentile(times.stream().mapToDouble(Double::doubleValue).toArray(), 50);
  }
}
