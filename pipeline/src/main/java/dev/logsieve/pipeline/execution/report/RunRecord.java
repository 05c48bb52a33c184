package dev.logsieve.pipeline.execution.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.check.CheckResult;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.metrics.Measurements;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.pipeline.plan.Request;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.scan.Counts;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** The content of a run's _run.json files, and of its report if it fails. */
public final class RunRecord {
  private final Request request;
  private final String id = UUID.randomUUID().toString();
  private final Instant started = Instant.now().truncatedTo(ChronoUnit.MILLIS);

  // By job name. An abort reads them from another thread.
  private final Map<String, Scan> scans = new ConcurrentHashMap<>();
  private final Map<String, List<CheckResult>> checks = new ConcurrentHashMap<>();

  public RunRecord(Request request) {
    this.request = request;
  }

  /** The day on which the run began, in UTC. */
  public LocalDate day() {
    return LocalDate.ofInstant(started, ZoneOffset.UTC);
  }

  public Instant started() {
    return started;
  }

  /** The names of a job's warnings that were false. */
  List<String> warnings(String job) {
    return checks.getOrDefault(job, List.of()).stream()
        .filter(result -> !result.passed())
        .map(result -> result.check().name())
        .toList();
  }

  public void scanning(String job, Scan scan) {
    scans.put(job, scan);
  }

  public void checked(String job, List<CheckResult> results) {
    checks.put(job, results);
  }

  /** What is known of a job so far. This is all that a failure's report has. */
  public ObjectNode soFar(String job) {
    ObjectNode json = Json.object();
    json.put("strategy", Messages.label(request.strategy()));
    json.put("date", request.settings().get(JobType.DATE).map(LocalDate::toString).orElse(null));
    json.put("run_id", id).put("started", started.toString());
    json.set("jobs_in_run", Json.tree(request.jobs().stream().map(Request.Entry::name).toList()));
    json.set("settings", Json.tree(request.settings().shown()));
    Scan scan = scans.get(job);
    if (scan != null) {
      Counts counts = scan.ledger().total();
      json.putObject("input")
          .put("files", scan.source().listing().files().size())
          .put("bytes", scan.source().listing().bytes())
          .put("splits", scan.splitCount())
          .<ObjectNode>setAll(Outcome.lineCounts(counts))
          .set("reasons", Json.tree(counts.reasons()));
    }
    json.putArray("checks")
        .addAll(checks.getOrDefault(job, List.of()).stream().map(CheckResult::toJson).toList());
    return json;
  }

  /** The measurements are those of the whole run, which its jobs share. */
  public ObjectNode of(Engine engine, Outcome outcome, Measurements measurements) {
    ObjectNode json = soFar(outcome.job().name());
    json.set(
        "skipped_files",
        Json.tree(outcome.scans().stream().flatMap(each -> each.skipped().stream()).toList()));
    json.put("scan_work", outcome.job().scanWork().orElse(null));
    outcome
        .incremental()
        .ifPresent(
            report ->
                json.<ObjectNode>set("incremental", report.toJson())
                    .set("held_files", Json.tree(report.heldBack())));
    json.setAll((ObjectNode) Json.tree(outcome.statistics()));
    json.putObject("output")
        .put("rows", outcome.written().rows())
        .put("writer", outcome.written().writer())
        .put("schema", outcome.layout().schema().toDDL());
    json.set("metrics", measurements.toJson().put("json_bytes_read", outcome.counts().bytes()));
    json.set("notes", Json.tree(outcome.notes()));
    json.set("versions", Json.tree(Versions.of(engine)));
    json.put("application_id", engine.context().sc().applicationId());
    return json;
  }
}
