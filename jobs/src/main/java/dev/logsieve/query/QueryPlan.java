package dev.logsieve.query;

import dev.logsieve.pipeline.expression.NamedTerm;
import dev.logsieve.pipeline.expression.Term;
import dev.logsieve.pipeline.job.Drift;
import dev.logsieve.pipeline.job.FieldsRead;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.job.JobPlan;
import dev.logsieve.pipeline.job.JobStatistics;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.scan.Rows;
import dev.logsieve.pipeline.settings.SparkSettings;
import dev.logsieve.pipeline.spark.Plans;
import dev.logsieve.reader.files.ScanTask;
import dev.logsieve.reader.pushdown.Pushdown;
import dev.logsieve.reader.rows.FieldCheck;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.scan.Counts;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;

/**
 * A query in one run. SQL is analyzed once, here, and a class is called once, when its rows are
 * ready.
 */
final class QueryPlan implements JobPlan {
  /**
   * The clock moves on before the query runs, so a branch that it rules out now may be needed then.
   */
  private static final Map<String, String> KEEP_BRANCHES =
      Map.of(
          "spark.sql.optimizer.excludedRules",
          "org.apache.spark.sql.catalyst.optimizer.ConstantFolding");

  private final QueryJob job;
  private final JobContext context;
  private final LogsView logs;
  private final Supplier<Result> query;
  private final List<Term> fields;
  private final boolean readsOnce;
  private final Pushdown work;

  /** SQL that is wrong fails here, before anything is read. */
  QueryPlan(QueryJob job, JobContext context) throws IOException {
    this.job = job;
    this.context = context;
    this.logs = new LogsView(job.types().schema());
    Supplier<Result> analysis =
        () -> job.over(context.engine(), context.inputs(), logs.load(context.engine().spark()));
    StructType needed;
    if (job.code() instanceof UserClass) {
      this.query = analysis;
      this.readsOnce = false;
      this.work = Pushdown.NONE;
      needed = job.types().schema();
    } else {
      Result analyzed = analysis.get();
      this.query = () -> analyzed;

      // This optimizes a copy, and so has the view collect the columns that each scan needs.
      boolean isSorted =
          context
              .engine()
              .withSettings(
                  Plans.usesCurrentValues(analyzed.rows()) ? KEEP_BRANCHES : Map.of(),
                  () -> Plans.hasGlobalSort(analyzed.rows().as("copy")));
      this.readsOnce = logs.scanCount() <= 1 && !isSorted;
      needed = logs.needed();
      // Several scans share their rows, so they can do no work of their own.
      boolean mayPushDown =
          context.input().pushDown()
              && logs.scanCount() == 1
              && Plans.isRepeatable(analyzed.rows());
      this.work =
          mayPushDown
              ? logs.takeOverWork(() -> Plans.optimizeCopy(analyzed.rows()))
              : Pushdown.NONE;
    }

    this.fields = Stream.of(needed.fields()).map(Term::of).toList();
  }

  @Override
  public Job job() {
    return job;
  }

  @Override
  public JobContext context() {
    return context;
  }

  @Override
  public Projection projection() {
    return work.applyTo(
        job.types()
            .projection(
                fields.stream()
                    .map(field -> new NamedTerm(field.field().lastKey(), field))
                    .toList()),
        context.scanMemory());
  }

  @Override
  public Result result(Rows rows) {
    logs.read(rows.scan());
    return new Result(Layout.partitioned(query.get().rows(), job), job.format(), job.partitions());
  }

  @Override
  public Volume volume() {
    return work.equals(Pushdown.NONE) ? Volume.SOME_FIELDS : Volume.FEW_LINES;
  }

  @Override
  public Map<String, String> sparkSettings() {
    return work.groupings().isEmpty() ? Map.of() : SparkSettings.FEW_ROWS_PER_GROUP;
  }

  /** A seeded sample, among much else, depends on which rows share a task. */
  @Override
  public boolean canReadDirectly(List<ScanTask> tasks) {
    return readsOnce && tasks.equals(context.tasks());
  }

  @Override
  public boolean runsUserCode() {
    return job.code() instanceof UserClass;
  }

  @Override
  public boolean hasPreview() {
    return true;
  }

  @Override
  public JobStatistics validateAndSummarize(Counts input, FieldCheck seen, long outputRows) {
    return FieldsRead.of(fields, Drift.of(job.types(), input, seen));
  }
}
