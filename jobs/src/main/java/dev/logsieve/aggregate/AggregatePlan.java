package dev.logsieve.aggregate;

import dev.logsieve.pipeline.expression.NumberedColumns;
import dev.logsieve.pipeline.expression.Term;
import dev.logsieve.pipeline.job.Drift;
import dev.logsieve.pipeline.job.FieldsRead;
import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.job.JobPlan;
import dev.logsieve.pipeline.job.JobStatistics;
import dev.logsieve.pipeline.job.RowDemand;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.output.write.ResultLayout;
import dev.logsieve.pipeline.scan.Rows;
import dev.logsieve.pipeline.settings.SparkSettings;
import dev.logsieve.reader.rows.ColumnProjection;
import dev.logsieve.reader.rows.FieldCheck;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.scan.Counts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * One aggregation: a strategy works out the totals, and {@link Finisher} the metrics from them.
 *
 * @param partials present if the scan filters and pre-aggregates, so that the strategy only merges
 */
record AggregatePlan(
    AggregateJob job, Aggregation query, Optional<PartialTotals> partials, JobContext context)
    implements JobPlan {
  static AggregatePlan of(AggregateJob job, JobContext context) {
    Aggregation query = Aggregation.of(job);
    return new AggregatePlan(
        job,
        query,
        context.mayPushDown() ? PartialTotals.of(query, context) : Optional.empty(),
        context);
  }

  @Override
  public Projection projection() {
    ColumnProjection columns =
        job.types()
            .projection(NumberedColumns.of(query.terms().stream().map(Term::normalized).toList()));
    return partials
        .map(own -> own.applyTo(columns, Math.min(job.localMemory(), context.scanMemory())))
        .orElse(columns);
  }

  @Override
  public Map<String, String> sparkSettings() {
    return partials.isPresent() ? SparkSettings.FEW_ROWS_PER_GROUP : Map.of();
  }

  @Override
  public Optional<ResultLayout> layout() {
    return Optional.of(
        new ResultLayout(context.engine().spark(), Finisher.columns(job), job.format(), List.of()));
  }

  @Override
  public RowDemand demand() {
    return RowDemand.of(
        partials.isPresent() ? RowDemand.Volume.FEW_LINES : RowDemand.Volume.SOME_FIELDS);
  }

  @Override
  public Result result(Rows rows) {
    Dataset<Row> totals =
        partials
            .flatMap(own -> own.work().merged())
            .map(groups -> groups.rows(rows.dataFrame()))
            .orElseGet(() -> totalsByStrategy(rows));
    return new Result(Finisher.finish(totals, job, query), job.format(), List.of());
  }

  private Dataset<Row> totalsByStrategy(Rows rows) {
    return switch (context.strategy()) {
      case RDD -> RddAggregate.totals(context.engine(), rows.rdd(), query);
      case DATAFRAME ->
          partials.isPresent()
              ? DataFrameAggregate.merged(rows.dataFrame(), partials.get())
              : DataFrameAggregate.totals(rows.dataFrame(), query);
      case DATASET -> DatasetAggregate.totals(rows.dataFrame(), query);
      case SQL ->
          partials.isPresent()
              ? SqlAggregate.merged(rows.dataFrame(), partials.get())
              : SqlAggregate.totals(rows.dataFrame(), query);
    };
  }

  @Override
  public boolean hasPreview() {
    return true;
  }

  @Override
  public JobStatistics validateAndSummarize(Counts input, FieldCheck fields, long outputRows) {
    // An aggregate's schema often has only the fields that it needs, so the others are news only if
    // it rescues them.
    return FieldsRead.of(
        query.terms(), projection().rescues() ? Drift.of(job.types(), input, fields) : null);
  }
}
