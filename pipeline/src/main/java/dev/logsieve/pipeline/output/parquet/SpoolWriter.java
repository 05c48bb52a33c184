package dev.logsieve.pipeline.output.parquet;

import java.io.Closeable;
import java.io.IOException;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** Writes rows to a Parquet file from inside a task, with no write of Spark's around it. */
public final class SpoolWriter implements Consumer<InternalRow>, Closeable {
  private final RowGroupWriter file;

  /** {@code settings} are those of {@link QuickParquet#spoolSettings}. */
  public SpoolWriter(Path path, StructType schema, Configuration settings) throws IOException {
    this.file = new RowGroupWriter(path.toString(), schema, settings);
  }

  @Override
  public void accept(InternalRow row) {
    file.write(row);
  }

  @Override
  public void close() {
    file.close();
  }
}
