package dev.logsieve.ingest;

import dev.logsieve.pipeline.expression.NamedTerm;
import dev.logsieve.pipeline.expression.NumberedColumns;
import dev.logsieve.pipeline.job.Drift;
import dev.logsieve.pipeline.job.FinishedRows;
import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.job.JobPlan;
import dev.logsieve.pipeline.job.JobStatistics;
import dev.logsieve.pipeline.job.RowDemand;
import dev.logsieve.pipeline.output.write.PartitionFolder;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.output.write.ResultLayout;
import dev.logsieve.pipeline.scan.Rows;
import dev.logsieve.reader.rows.ColumnProjection;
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
record IngestPlan(IngestJob job, JobContext context) implements JobPlan {
  /** Enough that few partitions share a reducer, and so a file is rarely cut for another's size. */
  private static final int FEWEST_REDUCERS = 200;

  @Override
  public Projection projection() {
    ColumnProjection columns =
        job.types()
            .projection(NumberedColumns.of(job.columns().stream().map(NamedTerm::term).toList()));
    return job.partitions().isEmpty()
        ? columns
        : new PartitionedProjection(
            columns,
            job.partitions(),
            job.partitions().stream()
                .map(
                    partition ->
                        new PartitionFolder(partition.name(), job.movesToFolders(partition)))
                .toList());
  }

  @Override
  public Result result(Rows rows) {
    List<String> columns = List.of(rows.schema().fieldNames());
    List<String> partitions =
        columns.subList(columns.size() - job.partitions().size(), columns.size());
    Dataset<Row> table =
        switch (context.strategy()) {
          case RDD -> RddIngest.table(context.engine().spark(), rows, partitions);
          case DATAFRAME -> DataFrameIngest.table(rows, partitions);
          case DATASET -> DatasetIngest.table(rows, partitions);
          case SQL -> SqlIngest.table(rows, partitions);
        };
    String[] names = job.columns().stream().map(NamedTerm::name).toArray(String[]::new);
    return new Result(table.toDF(names), job.format(), job.partitionNames());
  }

  @Override
  public Optional<ResultLayout> layout() {
    StructType columns = job.types().projection(job.columns()).schema();
    return Optional.of(
        new ResultLayout(context.engine().spark(), columns, job.format(), job.partitionNames()));
  }

  /** The other strategies must see every row, or their lambdas would not run. */
  @Override
  public RowDemand demand() {
    return new RowDemand(
        RowDemand.Volume.SOME_FIELDS,
        Optional.of(FinishedRows.every(!job.partitions().isEmpty(), job.jsonPerFile()))
            .filter(rows -> context.strategy().isDeclarative()),
        true);
  }

  /** Spark sizes a rebalanced partition by its shuffle blocks, about a third of the JSON. */
  @Override
  public Map<String, String> sparkSettings() {
    return Map.of(
        "spark.sql.adaptive.advisoryPartitionSizeInBytes",
        String.valueOf(job.jsonPerFile() / 3),
        "spark.sql.adaptive.coalescePartitions.initialPartitionNum",
        String.valueOf(Math.max(FEWEST_REDUCERS, context.engine().reducers())));
  }

  @Override
  public JobStatistics validateAndSummarize(Counts input, FieldCheck fields, long outputRows) {
    return Drift.of(job.types(), input, fields);
  }
}
