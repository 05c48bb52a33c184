package dev.logsieve.ingest;

import dev.logsieve.pipeline.job.SqlText;
import dev.logsieve.pipeline.scan.Rows;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Ingest in SQL text: see ingest.sql. */
final class SqlIngest {
  private SqlIngest() {}

  static Dataset<Row> table(Rows rows, List<String> partitions) {
    Dataset<Row> records = rows.dataFrame();
    records.createOrReplaceTempView("records");
    String query =
        SqlText.load(SqlIngest.class, "ingest.sql", partitions.isEmpty() ? "flat" : "partitioned");
    return records.sparkSession().sql(query.replace("{partitions}", String.join(", ", partitions)));
  }
}
