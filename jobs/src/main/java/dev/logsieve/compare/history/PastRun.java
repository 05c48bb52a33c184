package dev.logsieve.compare.history;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logsieve.pipeline.output.RunFile;
import dev.logsieve.reader.files.Entry;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What history takes from a published run.
 *
 * @param job the job, or for a run of several their names joined by plus signs
 * @param settings those that shape its result; runs that differ in them are not compared
 * @param time its --date if it had one, or else when it started
 */
record PastRun(
    String id,
    String job,
    Map<String, String> settings,
    String strategy,
    Instant time,
    long bytes,
    long rows,
    JsonNode metrics) {
  private static final double BYTES_PER_GB = 1e9;

  /** Throws IOException if the record lacks what is needed. */
  static PastRun of(RunFile record, Entry file) throws IOException {
    JsonNode json = record.json();
    JsonNode metrics = json.path("metrics");
    if (!json.path("strategy").isTextual()
        || !metrics.path("wall_ms").isNumber()
        || !metrics.path("cpu_ms").isNumber()) {
      throw new IOException("it has no strategy or no timings");
    }
    if (json.path("input").path("bytes").asLong() <= 0) {
      throw new IOException("its input was empty");
    }
    List<String> jobs = new ArrayList<>();
    json.path("jobs_in_run").forEach(name -> jobs.add(name.asText()));
    Map<String, String> settings = new TreeMap<>();
    json.path("identity")
        .fieldNames()
        .forEachRemaining(key -> settings.put(key, json.path("identity").path(key).asText()));
    settings.keySet().removeIf(key -> key.equals("date") || key.endsWith(".path"));
    return new PastRun(
        json.path("run_id").asText(file.path().toString()),
        jobs.size() > 1 ? String.join("+", jobs) : record.job(),
        settings,
        json.path("strategy").asText(),
        time(json, file),
        json.path("input").path("bytes").asLong(),
        json.path("output").path("rows").asLong(),
        metrics);
  }

  private static Instant time(JsonNode json, Entry file) throws IOException {
    try {
      if (json.path("date").isTextual()) {
        return LocalDate.parse(json.path("date").asText()).atStartOfDay(ZoneOffset.UTC).toInstant();
      }
      return json.path("started").isTextual()
          ? Instant.parse(json.path("started").asText())
          : Instant.ofEpochMilli(file.modified());
    } catch (DateTimeParseException invalid) {
      throw new IOException("its date is invalid", invalid);
    }
  }

  /** The outputs of one run share its measurements, so together they are one past run. */
  PastRun with(PastRun sibling) {
    Map<String, String> both = new TreeMap<>(settings);
    both.putAll(sibling.settings);
    return new PastRun(id, job, both, strategy, time, bytes, rows + sibling.rows, metrics);
  }

  double perGigabyte(String metric) {
    return metrics.path(metric).asDouble() * BYTES_PER_GB / bytes;
  }

  String day() {
    return LocalDate.ofInstant(time, ZoneOffset.UTC).toString();
  }
}
