package dev.logsieve.query;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.expression.NumberedColumns;
import dev.logsieve.pipeline.expression.Term;
import dev.logsieve.pipeline.job.FieldsRead;
import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.job.JobRun;
import dev.logsieve.pipeline.job.JobStatistics;
import dev.logsieve.pipeline.job.Strategy;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.scan.Rows;
import dev.logsieve.reader.rows.FieldCheck;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.scan.Counts;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;

/**
 * One run of a query.
 *
 * @param needed the part of the schema that is read
 */
record QueryRun(QueryJob job, JobContext context, StructType needed, boolean readsOnce)
    implements JobRun {

  /** SQL that is wrong fails here, before anything is read. */
  static QueryRun open(QueryJob job, JobContext context) {
    Engine engine = context.engine();
    StructType declared = job.types().schema();
    NeededColumns.Reading reading =
        job.code() instanceof UserClass
            ? new NeededColumns.Reading(declared, false)
            : NeededColumns.of(engine.spark(), declared, logs -> job.over(engine, logs).rows());
    return new QueryRun(job, context, reading.columns(), reading.once());
  }

  @Override
  public Projection projection() {
    return job.types().projection(NumberedColumns.of(terms()));
  }

  private List<Term> terms() {
    return Stream.of(needed.fields()).map(Term::of).toList();
  }

  @Override
  public Result result(Strategy strategy, Rows rows) {
    Result result =
        job.over(
            context.engine(),
            NeededColumns.widen(rows.dataFrame().toDF(needed.fieldNames()), job.types().schema()));
    return new Result(
        Layout.partitioned(result.rows(), job),
        job.format(),
        job.partitions(),
        context.previewRows(),
        result.sparkSettings());
  }

  @Override
  public boolean runsUserCode() {
    return job.code() instanceof UserClass;
  }

  @Override
  public JobStatistics statistics(Counts input, FieldCheck fields, long outputRows) {
    return FieldsRead.of(terms());
  }
}
