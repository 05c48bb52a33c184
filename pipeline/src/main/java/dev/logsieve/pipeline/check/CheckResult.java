package dev.logsieve.pipeline.check;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.reader.error.Messages;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/**
 * What came of one check.
 *
 * @param values of each aggregate in it, by its text as the user wrote it
 */
public record CheckResult(Check check, boolean passed, ObjectNode values) {
  /** Whether it keeps the result from being published. */
  public boolean blocks() {
    return !passed && !check.isWarning();
  }

  /** As _run.json and failed.json have it. */
  public ObjectNode toJson() {
    return Json.object()
        .put("name", check.name())
        .put("warning", check.isWarning())
        .put("passed", passed)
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
