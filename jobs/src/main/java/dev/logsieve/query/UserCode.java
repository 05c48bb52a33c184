package dev.logsieve.query;

import dev.logsieve.pipeline.job.Parameters;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** What a user gave {@code query} to run. */
sealed interface UserCode permits UserSql, UserClass {
  /** {@code logs} is also the view of that name. */
  Dataset<Row> apply(Dataset<Row> logs, Parameters parameters);
}
