package dev.logsieve.compare;

import dev.logsieve.compare.report.Advice;
import dev.logsieve.pipeline.error.Failure;
import dev.logsieve.pipeline.metrics.Measurements;
import dev.logsieve.reader.error.UserException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** All that is known of one arm, as the rounds go by. */
public final class ArmResult {
  /** The numbers that tell columns, steps and objects apart, which differ in every run. */
  private static final Pattern IDS = Pattern.compile("#\\d+|plan_id=\\d+|@\\p{XDigit}+");

  final String name;
  final String description;
  final boolean baseline;
  private final Object variant;

  /** The measurements of each timed run, in order. */
  final List<Measurements> runs = new ArrayList<>();

  /** By finding, so that each is told once. */
  final Map<String, Advice> advice = new LinkedHashMap<>();

  long rows;
  String plan = "";
  Optional<String> scanWork = Optional.empty();
  @Nullable Difference difference;
  @Nullable Throwable failure;

  ArmResult(Arm arm) {
    this.name = arm.name();
    this.description = arm.description();
    this.baseline = arm.isBaseline();
    this.variant = arm.variant();
  }

  public String name() {
    return name;
  }

  /** Whether it finished every round with the reference's rows. */
  public boolean agrees() {
    return failure == null && difference == null;
  }

  /** The arms that ran the same code as this one, which is among them. */
  List<ArmResult> twins(List<ArmResult> all) {
    return all.stream()
        .filter(other -> equals(other) || (agrees() && other.agrees() && ranSameCode(other)))
        .toList();
  }

  /** The description has the strategy. */
  private boolean ranSameCode(ArmResult other) {
    return variant.equals(other.variant)
        && (description.equals(other.description)
            || IDS.matcher(plan).replaceAll("").equals(IDS.matcher(other.plan).replaceAll("")));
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
