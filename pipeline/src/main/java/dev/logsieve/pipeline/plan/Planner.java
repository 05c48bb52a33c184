package dev.logsieve.pipeline.plan;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.job.JobPlan;
import dev.logsieve.pipeline.job.RowDemand;
import dev.logsieve.pipeline.output.Output;
import dev.logsieve.pipeline.output.Staging;
import dev.logsieve.pipeline.output.write.FolderTarget;
import dev.logsieve.pipeline.output.write.ResultLayout;
import dev.logsieve.reader.files.ScanTask;
import dev.logsieve.reader.pushdown.Pushdown;
import dev.logsieve.reader.rows.Schemas;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes a {@link RunPlan}. It reads no data, starts no Spark job and changes no output. */
public final class Planner {
  private final Engine engine;
  private final ListedRequest listed;
  private final Console console;
  private final long usualTaskBytes;
  private final List<ScanTask> sharedTasks;
  private final List<ScanTask> usualTasks;

  private Planner(Engine engine, ListedRequest listed, Console console) throws IOException {
    this.engine = engine;
    this.listed = listed;
    this.console = console;
    this.usualTaskBytes = engine.taskBytes(listed.inputs().json());
    // Ingest sets the task size, because each task writes one file. A spooled job is split again at
    // the usual size.
    long shared =
        listed.jobs().stream()
            .mapToLong(job -> job.largestTask(usualTaskBytes))
            .filter(size -> size != usualTaskBytes)
            .findFirst()
            .orElse(usualTaskBytes);
    this.sharedTasks = tasks(shared);
    this.usualTasks = shared == usualTaskBytes ? sharedTasks : tasks(usualTaskBytes);
  }

  /**
   * Refuses a wrong query, and columns that do not fit their output. The outputs are by job name.
   */
  public static RunPlan plan(
      Engine engine, ListedRequest listed, Map<String, Output> outputs, Console console)
      throws IOException {
    Planner planner = new Planner(engine, listed, console);
    List<PlannedJob> jobs = new ArrayList<>();
    for (Job job : listed.jobs()) {
      Engine session = outputs.size() == 1 ? engine : engine.session(Map.of());
      jobs.add(planner.plan(job, session, requireNonNull(outputs.get(job.name()))));
    }
    return new RunPlan(listed.request(), engine, planner.sharedTasks, routed(jobs));
  }

  private List<ScanTask> tasks(long bytes) throws IOException {
    return listed.request().input().plan(engine, listed.inputs().json(), file -> true, bytes);
  }

  /** The job's route is chosen when all jobs are planned. */
  private PlannedJob plan(Job job, Engine session, Output output) throws IOException {
    Request request = listed.request();
    session.sizeShuffles(listed.inputs().shuffleWeight(job));
    Staging staging = output.staging(engine, listed.rerunRule(job));
    staging.hideReplacedRows(session.spark());
    List<ScanTask> tasks =
        job.largestTask(usualTaskBytes) == usualTaskBytes ? usualTasks : sharedTasks;
    JobContext context =
        new JobContext(
            session,
            request.input(),
            listed.inputs(),
            tasks,
            tasks.equals(sharedTasks),
            Math.min(Pushdown.USUAL_MEMORY, engine.heapPerTask() / 8 / listed.jobs().size()),
            request.strategy(),
            staging,
            console);
    JobPlan plan = request.step(session, job, "plan", () -> job.plan(context));
    Optional<ResultLayout> layout = plan.layout();
    Optional<String> note =
        layout.isEmpty()
            ? Optional.empty()
            : request.step(
                session, job, "check the columns", () -> staging.checkColumns(layout.get()));
    return new PlannedJob(job, context, plan, new Route.Direct(), note);
  }

  private static List<PlannedJob> routed(List<PlannedJob> jobs) {
    Iterator<Route> routes =
        Route.choose(
                jobs.stream().map(job -> demand(job.plan())).toList(),
                jobs.stream()
                    .map(job -> Schemas.leafCount(job.plan().projection().schema()))
                    .toList())
            .iterator();
    return jobs.stream()
        .map(
            job ->
                new PlannedJob(
                    job.job(), job.context(), job.plan(), routes.next(), job.columnNote()))
        .toList();
  }

  /** The scan's tasks can write rows only with logsieve's own writers. */
  private static RowDemand demand(JobPlan plan) {
    RowDemand wanted = plan.demand();
    return new RowDemand(
        wanted.volume(),
        wanted.finished().filter(rows -> plan.layout().filter(FolderTarget::canWrite).isPresent()),
        wanted.canReadDirectly());
  }
}
