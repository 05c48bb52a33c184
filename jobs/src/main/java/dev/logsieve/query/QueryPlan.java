package dev.logsieve.query;

import dev.logsieve.pipeline.expression.NamedTerm;
import dev.logsieve.pipeline.expression.Term;
import dev.logsieve.pipeline.job.Drift;
import dev.logsieve.pipeline.job.FieldsRead;
import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.job.JobPlan;
import dev.logsieve.pipeline.job.JobStatistics;
import dev.logsieve.pipeline.job.RowDemand;
import dev.logsieve.pipeline.job.ScanWork;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.output.write.ResultLayout;
import dev.logsieve.pipeline.scan.Rows;
import dev.logsieve.pipeline.spark.Plans;
import dev.logsieve.reader.rows.ColumnProjection;
import dev.logsieve.reader.rows.FieldCheck;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.scan.Counts;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/**
 * A query in one run. SQL is analyzed once, here, and a class is called once, when its rows are
 * ready.
 */
final class QueryPlan implements JobPlan {
  /**
   * Turns constant folding off in pass 1. A branch that now() rules out then may be needed when the
   * query runs.
   */
  private static final Map<String, String> KEEP_BRANCHES =
      Map.of(
          "spark.sql.optimizer.excludedRules",
          "org.apache.spark.sql.catalyst.optimizer.ConstantFolding");

  private final QueryJob job;
  private final JobContext context;
  private final LogsView logs;

  /** Empty for a class. */
  private final Optional<Result> analyzed;

  private final List<Term> fields;
  private final boolean readsOnce;
  private final ScanWork work;

  /** SQL that is wrong fails here, before anything is read. */
  QueryPlan(QueryJob job, JobContext context) throws IOException {
    this.job = job;
    this.context = context;
    this.logs = new LogsView(job.types().schema());
    this.analyzed = job.code() instanceof UserClass ? Optional.empty() : Optional.of(build());
    if (analyzed.isEmpty()) {
      this.fields = terms(job.types().schema());
      this.readsOnce = false;
      this.work = ScanWork.NONE;
      return;
    }
    Dataset<Row> rows = analyzed.get().rows();
    boolean hasGlobalSort = collectNeededFields(rows);
    this.fields = terms(logs.needed());
    this.readsOnce = logs.scanCount() <= 1 && !hasGlobalSort;
    // Pass 2. Several scans share their rows, so they can do no work of their own.
    boolean mayPushDown =
        context.input().pushDown() && logs.scanCount() == 1 && Plans.isRepeatable(rows);
    this.work =
        mayPushDown
            ? ScanWork.of(
                logs.takeOverWork(rows),
                context.engine(),
                context.inputs().json(),
                /* sumsAsText= */ false)
            : ScanWork.NONE;
  }

  /**
   * Pass 1 optimizes a copy, so that the view learns which fields each scan needs. Returns whether
   * the optimized plan has a global sort, for which Spark reads its input twice.
   */
  private boolean collectNeededFields(Dataset<Row> rows) throws IOException {
    return context
        .engine()
        .withSettings(
            Plans.usesCurrentValues(rows) ? KEEP_BRANCHES : Map.of(),
            () -> Plans.hasGlobalSort(rows.as("copy")));
  }

  private Result build() {
    return job.over(context.engine(), context.inputs(), logs.load(context.engine().spark()));
  }

  private static List<Term> terms(StructType columns) {
    return Stream.of(columns.fields()).map(Term::of).toList();
  }

  @Override
  public Optional<ResultLayout> layout() {
    return analyzed.map(Result::layout);
  }

  @Override
  public Projection projection() {
    ColumnProjection columns =
        job.types()
            .projection(
                fields.stream()
                    .map(field -> new NamedTerm(field.field().lastKey(), field))
                    .toList());
    return work.applyTo(columns, context.scanMemory());
  }

  @Override
  public Result result(Rows rows) {
    // Pass 3 runs when the result is written.
    work.merged()
        .ifPresentOrElse(
            groups -> logs.readGroups(groups.rows(rows.dataFrame())), () -> logs.read(rows.scan()));
    return new Result(
        QueryOutput.partitioned(analyzed.orElseGet(this::build).rows(), job),
        job.format(),
        job.partitions());
  }

  /**
   * A query reads a shared scan directly only with the tasks that it would have alone, since a
   * seeded sample depends on them.
   */
  @Override
  public RowDemand demand() {
    return new RowDemand(
        work.equals(ScanWork.NONE) ? RowDemand.Volume.SOME_FIELDS : RowDemand.Volume.FEW_LINES,
        Optional.empty(),
        readsOnce && context.hasOwnTasks());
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
