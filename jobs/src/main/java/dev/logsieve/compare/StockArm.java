package dev.logsieve.compare;

import static org.apache.spark.sql.functions.lit;

import dev.logsieve.aggregate.AggregateJob;
import dev.logsieve.compare.baseline.StockIntersect;
import dev.logsieve.compare.baseline.StockJson;
import dev.logsieve.ingest.IngestJob;
import dev.logsieve.intersect.IntersectJob;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.expression.Condition;
import dev.logsieve.pipeline.expression.Metric;
import dev.logsieve.pipeline.expression.NamedTerm;
import dev.logsieve.pipeline.expression.Term;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.output.Result;
import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.run.Inputs;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/** A baseline: the job as people write it without logsieve, on Spark's own readers. */
record StockArm(String name, Engine engine, Job job, Inputs inputs, StockJson.Schema schema)
    implements Arm {
  @Override
  public String description() {
    return schema.description();
  }

  @Override
  public boolean isBaseline() {
    return true;
  }

  @Override
  public ArmRun run(Path folder) throws IOException {
    Engine session = engine.session(Map.of());
    // Under ANSI rules one bad URL or cast would fail the whole baseline.
    session.spark().conf().set("spark.sql.ansi.enabled", false);
    StockJson json = new StockJson(session, inputs.json(), schema);
    return ArmRun.of(
        session,
        folder,
        () -> {
          if (job instanceof IntersectJob intersect) {
            return new StockIntersect(json, intersect, inputs.lists().get(0)).result();
          }
          return job instanceof IngestJob ingest
              ? ingest(json, ingest)
              : aggregate(json, (AggregateJob) job);
        });
  }

  private static Result ingest(StockJson json, IngestJob job) {
    Dataset<Row> records = json.read(job.schema(), job.times());
    Dataset<Row> table = records.select(columns(json, records, job.columns(), job.times()));
    return new Result(table, job.format(), job.partitionNames(), 0, Map.of());
  }

  private static Column[] columns(
      StockJson json, Dataset<Row> records, List<NamedTerm> terms, TimeFormat times) {
    return terms.stream()
        .map(named -> json.term(records, named.term(), times).as(named.name()))
        .toArray(Column[]::new);
  }

  private static Result aggregate(StockJson json, AggregateJob job) {
    Dataset<Row> records = json.read(job.schema(), job.times());
    Function<Term, Column> term = each -> json.term(records, each, job.times());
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
            .groupBy(columns(json, records, job.groups(), job.times()))
            .agg(metrics[0], Arrays.copyOfRange(metrics, 1, metrics.length));
    return new Result(rows, job.format(), List.of(), 0, Map.of());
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
