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
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.ScanTask;
import dev.logsieve.reader.pushdown.Pushdown;
import dev.logsieve.reader.rows.Schemas;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/** Makes a {@link RunPlan}. It reads no data, starts no Spark job and changes no output. */
public final class Planner {
  private final Engine engine;
  private final ListedRequest listed;
  private final Console console;
  private final List<ScanTask> sharedTasks;
  private final List<ScanTask> usualTasks;

  private Planner(Engine engine, ListedRequest listed, Console console) throws IOException {
    this.engine = engine;
    this.listed = listed;
    this.console = console;
    // Ingest sets the task size, because each task writes one file. A spooled job is split again at
    // the usual size.
    OptionalLong chosen =
        listed.jobs().stream().flatMapToLong(job -> job.taskBytes().stream()).findFirst();
    this.sharedTasks = tasks(chosen);
    this.usualTasks =
        chosen.isPresent() && listed.jobs().size() > 1 ? tasks(OptionalLong.empty()) : sharedTasks;
  }

  /**
   * Refuses a wrong query, and columns that do not fit their output. The outputs are by job name.
   */
  public static RunPlan plan(
      Engine engine, ListedRequest listed, Map<String, Output> outputs, Console console)
      throws IOException {
    Planner planner = new Planner(engine, listed, console);
    List<JobPlan> plans = new ArrayList<>();
    List<Function<Route, PlannedJob>> unrouted = new ArrayList<>();
    for (Job job : listed.jobs()) {
      Engine session = outputs.size() == 1 ? engine : engine.session(Map.of());
      JobContext context = planner.context(job, session, requireNonNull(outputs.get(job.name())));
      JobPlan plan = listed.request().step(session, job, "plan", () -> job.plan(context));
      Optional<ResultLayout> layout = plan.layout();
      Optional<String> note =
          layout.isEmpty()
              ? Optional.empty()
              : listed
                  .request()
                  .step(
                      session,
                      job,
                      "check the columns",
                      () -> context.staging().checkColumns(layout.get()));
      plans.add(plan);
      unrouted.add(route -> new PlannedJob(job, context, plan, route, note));
    }
    Iterator<Route> routes =
        Route.choose(
                plans.stream().map(Planner::demand).toList(),
                plans.stream().map(plan -> Schemas.leafCount(plan.projection().schema())).toList())
            .iterator();
    List<PlannedJob> jobs = unrouted.stream().map(job -> job.apply(routes.next())).toList();
    return new RunPlan(listed.request(), engine, planner.sharedTasks, jobs);
  }

  private List<ScanTask> tasks(OptionalLong bytes) throws IOException {
    FileListing json = listed.inputs().json();
    return listed
        .request()
        .input()
        .plan(engine, json, file -> true, bytes.orElse(engine.taskBytes(json)));
  }

  private JobContext context(Job job, Engine session, Output output) throws IOException {
    session.sizeShuffles(listed.inputs().shuffleWeight(job));
    Staging staging = output.staging(engine, listed.rerunRule(job));
    staging.hideReplacedRows(session.spark());
    List<ScanTask> tasks = job.taskBytes().isPresent() ? sharedTasks : usualTasks;
    return new JobContext(
        session,
        listed.request().input(),
        listed.inputs(),
        tasks,
        tasks.equals(sharedTasks),
        Math.min(Pushdown.USUAL_MEMORY, engine.heapPerTask() / 8 / listed.jobs().size()),
        listed.request().strategy(),
        staging,
        console);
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
