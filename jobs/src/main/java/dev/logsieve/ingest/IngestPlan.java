package dev.logsieve.ingest;

import dev.logsieve.pipeline.expression.NamedTerm;
import dev.logsieve.pipeline.expression.NumberedColumns;
import dev.logsieve.pipeline.job.FinishedRows;
import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.job.JobPlan;
import dev.logsieve.pipeline.job.JobStatistics;
import dev.logsieve.pipeline.job.RowDemand;
import dev.logsieve.pipeline.output.record.InputSchema;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.output.write.ResultLayout;
import dev.logsieve.pipeline.scan.Rows;
import dev.logsieve.reader.rows.FieldCheck;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.scan.Counts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/** One ingest. The scan has typed the rows; a strategy only carries them to the writer. */
record IngestPlan(ShapedJob shaped, JobContext context) implements JobPlan {
  /** Enough that few partitions share a reducer, and so a file is rarely cut for another's size. */
  private static final int FEWEST_REDUCERS = 200;

  private IngestJob job() {
    return shaped.job();
  }

  private List<String> partitionNames() {
    return shaped.columns().partitionNames();
  }

  @Override
  public Projection projection() {
    return job().shape().isEmpty() && partitionNames().isEmpty()
        ? job()
            .types()
            .projection(
                NumberedColumns.of(shaped.columns().all().stream().map(NamedTerm::term).toList()))
        : IngestProjection.of(shaped, context.engine().spark());
  }

  @Override
  public InputSchema toRemember(InputSchema found) {
    return new InputSchema(shaped.used(found.typed()), shaped.used(found.withNulls()));
  }

  @Override
  public Result result(Rows rows) {
    List<String> columns = List.of(rows.schema().fieldNames());
    List<String> partitions =
        columns.subList(columns.size() - partitionNames().size(), columns.size());
    Dataset<Row> table =
        switch (context.strategy()) {
          case RDD -> RddIngest.table(context.engine().spark(), rows, partitions);
          case DATAFRAME -> DataFrameIngest.table(rows, partitions);
          case DATASET -> DatasetIngest.table(rows, partitions);
          case SQL -> SqlIngest.table(rows, partitions);
        };
    String[] names = shaped.columns().all().stream().map(NamedTerm::name).toArray(String[]::new);
    return new Result(table.toDF(names), job().format(), partitionNames());
  }

  @Override
  public Optional<ResultLayout> layout() {
    StructType columns = job().types().projection(shaped.columns().all()).schema();
    return Optional.of(
        new ResultLayout(context.engine().spark(), columns, job().format(), partitionNames()));
  }

  /** The other strategies must see every row, or their lambdas would not run. */
  @Override
  public RowDemand demand() {
    return new RowDemand(
        RowDemand.Volume.SOME_FIELDS,
        Optional.of(FinishedRows.every(!partitionNames().isEmpty(), job().jsonPerFile()))
            .filter(rows -> context.strategy().isDeclarative()),
        true);
  }

  /** Spark sizes a rebalanced partition by its shuffle blocks, about a third of the JSON. */
  @Override
  public Map<String, String> sparkSettings() {
    return Map.of(
        "spark.sql.adaptive.advisoryPartitionSizeInBytes",
        String.valueOf(job().jsonPerFile() / 3),
        "spark.sql.adaptive.coalescePartitions.initialPartitionNum",
        String.valueOf(Math.max(FEWEST_REDUCERS, context.engine().reducers())));
  }

  @Override
  public JobStatistics validateAndSummarize(Counts input, FieldCheck fields, long outputRows) {
    return IngestStatistics.of(shaped, input, fields);
  }
}
