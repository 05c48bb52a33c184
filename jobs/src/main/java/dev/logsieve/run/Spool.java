package dev.logsieve.run;

import static org.apache.spark.sql.functions.col;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.expression.TermProjection;
import dev.logsieve.pipeline.output.OutputFormat;
import dev.logsieve.pipeline.output.Result;
import dev.logsieve.pipeline.output.ResultWriter;
import dev.logsieve.pipeline.scan.Rows;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/**
 * The one reading of the JSON that several jobs share, kept as Parquet. Unlike persist, it survives
 * the loss of an executor, and each job reads only its own columns.
 */
record Spool(Engine engine, CombinedProjection projection, Path folder) {
  void write(Rows scan) throws IOException {
    ResultWriter.write(
        engine, new Result(scan.dataFrame(), OutputFormat.PARQUET, List.of(), 0, Map.of()), folder);
  }

  /** The rows that one job's own scan would have given. */
  Rows rowsOf(int job) {
    StructType schema = projection.projections().get(job).schema();
    int flag = projection.flagOf(job);
    Column[] columns = new Column[schema.size()];
    Arrays.setAll(
        columns,
        index -> col(TermProjection.name(flag + 1 + index)).as(schema.fields()[index].name()));
    return new Spooled(
        engine
            .reader()
            .schema(projection.schema())
            .parquet(folder.toString())
            .where(col(TermProjection.name(flag)))
            .select(columns));
  }

  private record Spooled(Dataset<Row> dataFrame) implements Rows {
    @Override
    public StructType schema() {
      return dataFrame.schema();
    }

    @Override
    public JavaRDD<Row> rdd() {
      return dataFrame.javaRDD();
    }
  }
}
