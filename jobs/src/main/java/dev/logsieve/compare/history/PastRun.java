package dev.logsieve.compare.history;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logsieve.pipeline.output.record.RunFile;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What history takes from a published run.
 *
 * @param job the job, or for a run of several their names joined by plus signs
 * @param settings those that shape its result; runs that differ in them are not compared
 * @param fieldsRead the part of the schema that it read; empty if that is all, or is not recorded
 * @param time its --date if it had one, or else when it started
 */
record PastRun(
    String id,
    String job,
    Map<String, String> settings,
    String fieldsRead,
    String strategy,
    Instant time,
    long bytes,
    long rows,
    JsonNode metrics) {
  private static final double BYTES_PER_GB = 1e9;
  private static final String SCHEMA = "input.schema";

  /** Throws IOException if the record lacks what is needed. */
  static PastRun of(RunFile record, String file, long modified) throws IOException {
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
        json.path("run_id").asText(file),
        jobs.size() > 1 ? String.join("+", jobs) : record.job(),
        settings,
        json.has("fields_read") ? json.get("fields_read").toString() : "",
        json.path("strategy").asText(),
        time(json, modified),
        json.path("input").path("bytes").asLong(),
        json.path("output").path("rows").asLong(),
        metrics);
  }

  private static Instant time(JsonNode json, long modified) throws IOException {
    try {
      if (json.path("date").isTextual()) {
        return LocalDate.parse(json.path("date").asText()).atStartOfDay(ZoneOffset.UTC).toInstant();
      }
      return json.path("started").isTextual()
          ? Instant.parse(json.path("started").asText())
          : Instant.ofEpochMilli(modified);
    } catch (DateTimeParseException invalid) {
      throw new IOException("its date is invalid", invalid);
    }
  }

  /** The outputs of one run share its measurements, so together they are one past run. */
  PastRun with(PastRun sibling) {
    Map<String, String> both = new TreeMap<>(settings);
    both.putAll(sibling.settings);
    String read =
        readsAll() || sibling.readsAll()
            ? ""
            : String.join("", new TreeSet<>(List.of(fieldsRead, sibling.fieldsRead)));
    return new PastRun(id, job, both, read, strategy, time, bytes, rows + sibling.rows, metrics);
  }

  private boolean readsAll() {
    return fieldsRead.isEmpty() && settings.containsKey(SCHEMA);
  }

  /**
   * The runs with the fields that they read in place of their schemas. A run of 0.1.0 did not
   * record them, but read what a later one with the same settings did.
   */
  static List<PastRun> byFieldsRead(Collection<PastRun> runs) {
    Map<Map<String, String>, String> known = new HashMap<>();
    runs.stream()
        .filter(run -> !run.fieldsRead.isEmpty())
        .forEach(run -> known.put(run.settings, run.fieldsRead));
    return runs.stream()
        .map(run -> known.containsKey(run.settings) ? run.reading(known.get(run.settings)) : run)
        .toList();
  }

  private PastRun reading(String fields) {
    Map<String, String> narrowed = new TreeMap<>(settings);
    narrowed.keySet().removeAll(Set.of(SCHEMA, "input.folder-columns"));
    narrowed.put("fields read", fields);
    return new PastRun(id, job, narrowed, fields, strategy, time, bytes, rows, metrics);
  }

  double perGigabyte(String metric) {
    return metrics.path(metric).asDouble() * BYTES_PER_GB / bytes;
  }

  String day() {
    return LocalDate.ofInstant(time, ZoneOffset.UTC).toString();
  }
}
