package dev.logsieve.pipeline.execution;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.job.Inputs;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.job.JobPlan;
import dev.logsieve.pipeline.output.Output;
import dev.logsieve.pipeline.output.Staging;
import dev.logsieve.pipeline.output.write.FolderTarget;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.reader.files.ScanTask;
import dev.logsieve.reader.pushdown.Pushdown;
import dev.logsieve.reader.rows.JsonFormat;
import dev.logsieve.reader.rows.Schemas;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * All that is decided before any data is read: the files, the tasks, and each job with its output.
 * A run executes it, a dry run prints it, and {@code compare} executes it without publishing.
 * Making one changes nothing.
 *
 * @param tasks those of the one scan of the JSON
 * @param routes by job name
 * @param partlyWritten the names of the jobs for which the scan's tasks write some rows, while the
 *     rest take the route
 * @param columnNotes by job name, for a job whose columns change its output
 */
public record RunPlan(
    Request request,
    Engine engine,
    Inputs inputs,
    List<ScanTask> tasks,
    List<JobPlan> jobs,
    Map<String, Route> routes,
    Set<String> partlyWritten,
    Map<String, String> columnNotes) {
  /**
   * How a job gets its rows from the scan. Jobs are carried out in the order of these constants.
   */
  public enum Route {
    /** Its Spark query runs on the scan itself. At most one job of a run can have this route. */
    DIRECT,
    /** Its rows are its result, so the scan's tasks write them to its files. */
    WRITTEN,
    /** The scan's tasks store its rows in a {@link Spool}, and its query then runs on that. */
    SPOOLED
  }

  /**
   * Refuses a wrong query, and columns that do not fit their output. The outputs are by job name.
   */
  public static RunPlan of(
      Engine engine, ListedRequest listed, Map<String, Output> outputs, Console console)
      throws IOException {
    Request request = listed.request();
    Inputs inputs = listed.inputs();
    long usual = engine.taskBytes(inputs.json());
    // Ingest sets the task size, because each task writes one file. A spooled job is split again at
    // the usual size.
    long shared =
        listed.jobs().stream()
            .mapToLong(job -> job.largestTask(usual))
            .filter(size -> size != usual)
            .findFirst()
            .orElse(usual);
    List<ScanTask> tasks = request.input().plan(engine, inputs.json(), file -> true, shared);
    List<ScanTask> usualTasks =
        shared == usual ? tasks : request.input().plan(engine, inputs.json(), file -> true, usual);

    List<JobPlan> jobs = new ArrayList<>();
    Map<String, String> notes = new HashMap<>();
    for (Job job : listed.jobs()) {
      Engine session = outputs.size() == 1 ? engine : engine.session(Map.of());
      session.sizeShuffles(inputs.shuffleWeight(job));
      Staging staging =
          requireNonNull(outputs.get(job.name())).staging(engine, listed.rerunRule(job));
      staging.hideReplacedRows(session.spark());
      JobContext context =
          new JobContext(
              session,
              request.input(),
              inputs,
              job.largestTask(usual) == usual ? usualTasks : tasks,
              Math.min(Pushdown.USUAL_MEMORY, engine.heapPerTask() / 8 / listed.jobs().size()),
              request.strategy(),
              staging,
              console);
      JobPlan plan = request.step(session, job, "plan", () -> job.plan(context));
      jobs.add(plan);
      // The user's code runs only once, so its columns are checked when it has run.
      if (!plan.runsUserCode()) {
        request
            .step(
                session,
                job,
                "check the columns",
                () -> staging.checkColumns(() -> plan.result(scan(plan, tasks).rowsForPlanning())))
            .ifPresent(note -> notes.put(job.name(), note));
      }
    }
    return routed(request, engine, inputs, tasks, List.copyOf(jobs), Map.copyOf(notes));
  }

  /** Of the jobs that can read directly, the one whose spool would cost most does so. */
  private static RunPlan routed(
      Request request,
      Engine engine,
      Inputs inputs,
      List<ScanTask> tasks,
      List<JobPlan> jobs,
      Map<String, String> notes) {
    Map<String, Route> routes = new HashMap<>();
    Set<String> partlyWritten = new HashSet<>();
    for (JobPlan plan : jobs) {
      Optional<Result> writable =
          plan.finishedRows()
              .map(finished -> plan.result(scan(plan, tasks).rowsForPlanning()))
              .filter(FolderTarget::canWrite);
      boolean isWhole =
          writable.isPresent()
              && plan.finishedRows().orElseThrow().areAll()
              && writable.get().partitionColumns().isEmpty();
      routes.put(plan.job().name(), isWhole ? Route.WRITTEN : Route.SPOOLED);
      if (writable.isPresent() && !isWhole) {
        partlyWritten.add(plan.job().name());
      }
    }
    jobs.stream()
        .filter(plan -> jobs.size() == 1 || plan.canReadDirectly(tasks))
        .max(
            Comparator.comparing((JobPlan plan) -> routes.get(plan.job().name()) == Route.SPOOLED)
                .thenComparing(JobPlan::volume)
                .thenComparingLong(plan -> Schemas.leafCount(plan.projection().schema())))
        .ifPresent(plan -> routes.put(plan.job().name(), Route.DIRECT));
    return new RunPlan(
        request, engine, inputs, tasks, jobs, Map.copyOf(routes), Set.copyOf(partlyWritten), notes);
  }

  Optional<String> columnNote(JobPlan plan) {
    return Optional.ofNullable(columnNotes.get(plan.job().name()));
  }

  boolean isPartlyWritten(JobPlan plan) {
    return partlyWritten.contains(plan.job().name());
  }

  Route route(JobPlan plan) {
    return requireNonNull(routes.get(plan.job().name()));
  }

  /** A new scan of the JSON, which keeps one job's counts and rejects. */
  static Scan scan(JobPlan plan, List<ScanTask> tasks) {
    JobContext context = plan.context();
    Scan.Source source =
        new Scan.Source(
            "input",
            context.inputs().json(),
            new JsonFormat(plan.projection(), context.input().records()),
            tasks,
            OptionalLong.empty(),
            context.input().rejectLimit(),
            "--max-rejected");
    return new Scan(context.engine(), source, context.input(), context.staging().workFolder());
  }
}
