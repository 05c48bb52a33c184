package dev.logsieve.compare;

import dev.logsieve.compare.report.Advice;
import dev.logsieve.pipeline.error.Failure;
import dev.logsieve.pipeline.metrics.Measurements;
import dev.logsieve.reader.error.UserException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** All that is known of one arm, as the rounds go by. */
public final class ArmResult {
  final String name;
  final String description;
  final boolean baseline;

  /** Of each timed run, in order. */
  final List<Measurements> runs = new ArrayList<>();

  /** By finding, so that each is told once. */
  final Map<String, Advice> advice = new LinkedHashMap<>();

  long rows;
  String plan = "";
  @Nullable Difference difference;
  @Nullable Throwable failure;

  ArmResult(String name, String description, boolean baseline) {
    this.name = name;
    this.description = description;
    this.baseline = baseline;
  }

  public String name() {
    return name;
  }

  /** Whether it finished every round with the reference's rows. */
  public boolean agrees() {
    return failure == null && difference == null;
  }

  List<Double> series(ToDoubleFunction<Measurements> measure) {
    return runs.stream().map(measure::applyAsDouble).toList();
  }

  String failureMessage() {
    return failure == null ? "" : Failure.of(failure).message();
  }

  /** Stock Spark takes lines that logsieve rejects, so a row or a message may have their text. */
  void quoteNoData() {
    if (difference != null) {
      difference =
          new Difference(
              difference.extra(), difference.missing(), List.of(), List.of(), difference.note());
    }
    if (baseline && failure != null) {
      failure =
          UserException.data(
              "Its message may quote a rejected line.",
              "To see it, set input.keep-rejected-text = true.");
    }
  }
}
