package dev.logsieve.compare.baseline;

import static org.apache.spark.sql.functions.lit;

import dev.logsieve.aggregate.AggregateJob;
import dev.logsieve.ingest.IngestColumns;
import dev.logsieve.ingest.IngestJob;
import dev.logsieve.ingest.ShapedJob;
import dev.logsieve.intersect.IntersectJob;
import dev.logsieve.pipeline.expression.Condition;
import dev.logsieve.pipeline.expression.Metric;
import dev.logsieve.pipeline.expression.NamedTerm;
import dev.logsieve.pipeline.expression.Term;
import dev.logsieve.pipeline.job.Inputs;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.query.QueryJob;
import dev.logsieve.reader.json.TimeFormat;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/** Each job as people write it without logsieve, on Spark's own readers. */
public final class StockJobs {
  private StockJobs() {}

  public static Result result(StockJson json, Job job, Inputs inputs) {
    if (job instanceof IngestJob ingest) {
      return ingest(json, ingest);
    }
    if (job instanceof IntersectJob intersect) {
      return new StockIntersect(json, intersect, inputs.other(intersect.listFiles())).result();
    }
    return job instanceof AggregateJob aggregate
        ? aggregate(json, aggregate)
        : query(json, (QueryJob) job, inputs);
  }

  private static Result ingest(StockJson json, IngestJob job) {
    ShapedJob shaped = ShapedJob.of(job, json.engine());
    IngestColumns columns = shaped.columns();
    boolean isPlain = job.shape().isEmpty();
    Dataset<Row> records = isPlain ? json.read(job.types()) : StockShape.apply(json, shaped);
    StockJson typed =
        isPlain ? json : new StockJson(json.engine(), json.files(), StockJson.Schema.DECLARED);
    return new Result(
        records.select(columns(typed, records, columns.all(), job.types().times())),
        job.format(),
        columns.partitionNames());
  }

  private static Result query(StockJson json, QueryJob job, Inputs inputs) {
    Dataset<Row> records = json.read(job.types());
    List<NamedTerm> declared = NamedTerm.allOf(job.types().schema());
    return job.over(
        json.engine(),
        inputs,
        records.select(columns(json, records, declared, job.types().times())));
  }

  private static Column[] columns(
      StockJson json, Dataset<Row> records, List<NamedTerm> terms, TimeFormat times) {
    return terms.stream()
        .map(named -> json.term(records, named.term(), times).as(named.name()))
        .toArray(Column[]::new);
  }

  private static Result aggregate(StockJson json, AggregateJob job) {
    Dataset<Row> records = json.read(job.types());
    Function<Term, Column> term = each -> json.term(records, each, job.types().times());
    Column[] metrics =
        job.metrics().stream()
            .map(metric -> metric(metric, term).as(metric.name()))
            .toArray(Column[]::new);
    Dataset<Row> rows =
        records
            .where(
                job.conditions().stream()
                    .map(condition -> condition.on(term.apply(condition.term())))
                    .reduce(lit(true), Column::and))
            .groupBy(columns(json, records, job.groups(), job.types().times()))
            .agg(metrics[0], Arrays.copyOfRange(metrics, 1, metrics.length));
    return new Result(rows, job.format(), List.of());
  }

  private static Column metric(Metric metric, Function<Term, Column> term) {
    Condition condition = metric.condition();
    Column value =
        condition != null
            ? condition.on(term.apply(condition.term()))
            : metric.term() == null ? lit(1) : term.apply(metric.term());
    return switch (metric.kind()) {
      case COUNT -> functions.count(value);
      case COUNT_IF -> functions.count_if(value);
      case COUNT_DISTINCT -> functions.count_distinct(value);
      case SUM -> functions.sum(value);
      case MIN -> functions.min(value);
      case MAX -> functions.max(value);
      case AVG -> functions.avg(value);
      case PERCENTILE -> functions.percentile(value, lit(metric.fraction()));
    };
  }
}
