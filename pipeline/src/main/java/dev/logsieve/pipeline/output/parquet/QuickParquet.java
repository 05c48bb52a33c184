package dev.logsieve.pipeline.output.parquet;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Spark's Parquet format, with a quicker writer for flat rows. Spark's own makes several objects
 * and a dozen calls for each value, and hashes and compares text a byte at a time; for logs that
 * costs twice as much as reading the JSON.
 *
 * <p>Nested rows, wide decimals, and any Parquet option that {@link FlatWriter} would not honour,
 * such as encryption, go to Spark's writer.
 */
public final class QuickParquet extends ParquetFileFormat {
  private static final long serialVersionUID = 1;
  private static final Set<String> HONOURED =
      Set.of(
          "parquet.compression",
          "parquet.block.size",
          "parquet.writer.version",
          "parquet.write.support.class",
          "parquet.summary.metadata.level");

  /**
   * Of Scala's collections, this one has the same name in 2.12 and 2.13, and it is only passed on.
   */
  @Override
  public OutputWriterFactory prepareWrite(
      SparkSession spark,
      org.apache.hadoop.mapreduce.Job job,
      scala.collection.immutable.Map<String, String> options,
      StructType schema) {
    OutputWriterFactory usual = super.prepareWrite(spark, job, options, schema);
    Configuration settings = job.getConfiguration();
    boolean quick =
        Stream.of(schema.fields()).map(StructField::dataType).allMatch(ColumnChunk::canWrite)
            && HONOURED.containsAll(settings.getValByRegex("^parquet\\.").keySet())
            && settings.get("parquet.writer.version", "v1").matches("v1|PARQUET_1_0")
            && !settings.getBoolean("spark.sql.parquet.writeLegacyFormat", false);
    return quick ? new Factory(usual) : usual;
  }

  private static final class Factory extends OutputWriterFactory {
    private static final long serialVersionUID = 1;

    private final OutputWriterFactory usual;

    Factory(OutputWriterFactory usual) {
      this.usual = usual;
    }

    @Override
    public String getFileExtension(TaskAttemptContext task) {
      return usual.getFileExtension(task);
    }

    @Override
    public OutputWriter newInstance(String path, StructType schema, TaskAttemptContext task) {
      try {
        return new FlatWriter(path, schema, task.getConfiguration());
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
  }
}
