package dev.logsieve.pipeline.check;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.reader.error.Messages;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What came of one check.
 *
 * @param outcome the value of its condition
 * @param values of each aggregate in it, by its text as the user wrote it
 */
public record CheckResult(Check check, @Nullable Boolean outcome, ObjectNode values) {
  /** A line for the summary, so that a check that never decides anything is noticed. */
  public static String summary(List<CheckResult> results) {
    List<String> undecided =
        results.stream()
            .filter(result -> result.outcome == null)
            .map(result -> result.check.name())
            .toList();
    return "Checks: "
        + results.stream().filter(CheckResult::passed).count()
        + " of "
        + results.size()
        + " passed"
        + (undecided.isEmpty()
            ? "."
            : ", and these only because they are null: " + Messages.some(undecided, 10));
  }

  public boolean passed() {
    return outcome == null || outcome;
  }

  /** Whether it keeps the result from being published. */
  public boolean blocks() {
    return !passed() && !check.isWarning();
  }

  /** As _run.json and failed.json have it. */
  public ObjectNode toJson() {
    return Json.object()
        .put("name", check.name())
        .put("warning", check.isWarning())
        .put("passed", passed())
        .set("values", values);
  }

  /** For one that did not pass. */
  public String message() {
    List<String> lines =
        new ArrayList<>(
            List.of(check.key() + " is false: " + StringUtils.normalizeSpace(check.condition())));
    values.properties().forEach(value -> lines.add(value.getKey() + " is " + value.getValue()));
    return lines.stream().map(Messages::printable).collect(joining("\n  "));
  }
}
