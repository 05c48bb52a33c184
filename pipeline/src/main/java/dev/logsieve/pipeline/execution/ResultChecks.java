package dev.logsieve.pipeline.execution;

import dev.logsieve.pipeline.check.Check;
import dev.logsieve.pipeline.check.CheckQuery;
import dev.logsieve.pipeline.check.CheckResult;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.execution.report.Outcome;
import dev.logsieve.pipeline.execution.report.RunRecord;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.output.Output;
import dev.logsieve.pipeline.plan.PlannedJob;
import dev.logsieve.pipeline.plan.Request;
import dev.logsieve.pipeline.plan.RunPlan;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.UserException;
import java.io.IOException;
import java.io.PrintStream;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.slf4j.LoggerFactory;

/**
 * The checks of a plan's jobs. They are resolved before any data is read, and run on the staged
 * results.
 */
final class ResultChecks {
  private final RunPlan plan;

  /** By name, for the jobs that have checks. */
  private final Map<String, Prepared> prepared = new HashMap<>();

  /** The session has none of the job's views, so no check can read the input again. */
  private record Prepared(Engine session, CheckQuery query) {}

  private ResultChecks(RunPlan plan) {
    this.plan = plan;
  }

  /** Refuses a check that is wrong. */
  static ResultChecks resolve(RunPlan plan) throws IOException {
    ResultChecks all = new ResultChecks(plan);
    for (PlannedJob each : plan.jobs()) {
      Job job = each.job();
      List<Check> checks = job.type().output().checks().read(job.name(), job.settings());
      if (!checks.isEmpty()) {
        all.prepared.put(job.name(), all.prepare(each, checks));
      }
    }
    return all;
  }

  private Prepared prepare(PlannedJob each, List<Check> checks) throws IOException {
    Job job = each.job();
    if (job.type().output().isShownAsTable(job.settings())) {
      throw UserException.usage(
          checks.get(0).key() + " needs every row, and a printed table has only the first.",
          "Add --format csv or jsonl, or give --output.");
    }
    Engine session = plan.engine().session(Map.of());
    CheckQuery query = query(session, checks, job.settings(), each.staging().output());
    each.plan().layout().ifPresent(layout -> query.resolve(layout.schema()));
    return new Prepared(session, query);
  }

  private static CheckQuery query(
      Engine session, List<Check> checks, Settings settings, Output output) throws IOException {
    Optional<LocalDate> date = settings.get(JobType.DATE);
    boolean needsPrevious =
        checks.stream().anyMatch(check -> check.condition().contains(CheckQuery.PREVIOUS_ROWS));
    return new CheckQuery(
        session.spark(),
        checks,
        date,
        needsPrevious ? output.previousRows(date) : Optional.empty());
  }

  static List<Check> checksOf(Request.Entry job) {
    return job.type().output().checks().read(job.name(), job.settings());
  }

  /**
   * For an incremental load with nothing new. The columns are the table's. A check that cannot be
   * worked out then, as when it names a new column or divides by the count, is left out.
   */
  static void runOnNoRows(
      Engine engine, Request.Entry job, Output output, RunRecord record, PrintStream err)
      throws IOException {
    Engine session = engine.session(Map.of());
    Optional<StructType> columns = output.storedColumns(job.type().name()).findFirst();
    Dataset<Row> none =
        session.spark().createDataFrame(List.<Row>of(), columns.orElse(new StructType()));
    List<CheckResult> results = new ArrayList<>();
    for (Check check : checksOf(job)) {
      CheckQuery query = query(session, List.of(check), job.settings(), output);
      try {
        results.addAll(query.run(none));
      } catch (UserException needsRows) {
        LoggerFactory.getLogger(ResultChecks.class).info("{} is left out", check.key());
      }
    }
    record.checked(job.name(), results);
    judge(results, err);
  }

  /** Notes every result in the record and prints the warnings. It throws if any check is false. */
  List<Outcome> run(List<Outcome> outcomes, RunRecord record, PrintStream err) throws IOException {
    List<Outcome> noted = new ArrayList<>();
    List<CheckResult> all = new ArrayList<>();
    for (Outcome outcome : outcomes) {
      List<CheckResult> results = run(outcome);
      record.checked(outcome.job().name(), results);
      all.addAll(results);
      noted.add(results.isEmpty() ? outcome : outcome.withNote(CheckResult.summary(results)));
    }
    judge(all, err);
    return noted;
  }

  private static void judge(List<CheckResult> all, PrintStream err) {
    all.stream()
        .filter(result -> !result.passed() && !result.blocks())
        .forEach(result -> err.println("logsieve: warning: " + result.message()));
    List<String> failures =
        all.stream().filter(CheckResult::blocks).map(CheckResult::message).toList();
    if (!failures.isEmpty()) {
      throw UserException.data(
          String.join("\n", failures),
          "Nothing was published. Correct the input or the check, and run again.");
    }
  }

  private List<CheckResult> run(Outcome outcome) throws IOException {
    Prepared own = prepared.get(outcome.job().name());
    return own == null
        ? List.of()
        : own.session.describing(
            outcome.job().name() + ": run the checks",
            () ->
                own.query.run(
                    outcome.staging().read(own.session, outcome.layout(), outcome.written())));
  }
}
