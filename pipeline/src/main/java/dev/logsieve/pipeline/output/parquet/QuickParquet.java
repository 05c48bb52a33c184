package dev.logsieve.pipeline.output.parquet;

import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.rows.Schemas;
import dev.logsieve.reader.spark.SparkInternals;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.parquet.hadoop.ParquetOutputFormat;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/**
 * Spark's Parquet format, with a quicker writer. Spark's own makes several objects and a dozen
 * calls for each value, hashes text a byte at a time, and writes a null for each absent leaf; for
 * logs that costs several times as much as reading the JSON.
 */
public final class QuickParquet extends ParquetFileFormat {
  private static final long serialVersionUID = 1;
  private static final Set<String> HONOURED =
      Set.of(
          "parquet.compression",
          "parquet.block.size",
          "parquet.writer.version",
          "parquet.summary.metadata.level");

  /** Whether it knows every type, and would honour every Parquet option, such as for encryption. */
  public static boolean canWrite(SparkSession spark, StructType schema) {
    Configuration settings = SparkInternals.hadoopSettings(spark);
    return canWrite(schema)
        && HONOURED.containsAll(settings.getValByRegex("^parquet\\.").keySet())
        && settings.get("parquet.writer.version", "v1").matches("v1|PARQUET_1_0")
        && !Boolean.parseBoolean(spark.conf().get("spark.sql.parquet.writeLegacyFormat"));
  }

  private static boolean canWrite(DataType type) {
    return Schemas.isNested(type)
        ? Schemas.parts(type).stream().allMatch(QuickParquet::canWrite)
        : ColumnChunk.canWrite(type);
  }

  /** The writer's options for a task that may use so much of the heap. */
  public static Map<String, String> options(long heapPerTask) {
    return Map.of(RowGroupWriter.MEMORY, String.valueOf(Math.max(16L << 20, heapPerTask / 2)));
  }

  /**
   * The writer's options for files that Spark reads back at once, with so many bytes in a row
   * group.
   */
  public static Map<String, String> spoolOptions(long rawBytes) {
    return Map.of(
        ParquetOutputFormat.COMPRESSION,
        "snappy",
        RowGroupWriter.RAW_BYTES,
        String.valueOf(rawBytes));
  }

  /** How the name of a file that is written with {@link #spoolSettings} ends. */
  public static String extension(Configuration settings) {
    return CompressionCodecName.fromConf(settings.get(ParquetOutputFormat.COMPRESSION))
            .getExtension()
        + ".parquet";
  }

  /** What {@link SpoolWriter} needs on the executors, as Spark would prepare it for a write. */
  public static Configuration spoolSettings(
      SparkSession spark, StructType schema, Map<String, String> options) throws IOException {
    org.apache.hadoop.mapreduce.Job job =
        org.apache.hadoop.mapreduce.Job.getInstance(SparkInternals.hadoopSettings(spark));
    new QuickParquet()
        .prepareWrite(spark, job, scala.collection.immutable.Map$.MODULE$.empty(), schema);
    Configuration settings = job.getConfiguration();
    Storage.LOCAL_FILES.forEach(settings::set);
    settings.set("spark.sql.parquet.writeLegacyFormat", "false");
    options.forEach(settings::set);
    return settings;
  }

  /**
   * Of Scala's collections, this one has the same name in 2.12 and 2.13, and it is only passed on.
   */
  @Override
  public OutputWriterFactory prepareWrite(
      SparkSession spark,
      org.apache.hadoop.mapreduce.Job job,
      scala.collection.immutable.Map<String, String> options,
      StructType schema) {
    return new Factory(super.prepareWrite(spark, job, options, schema));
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
        return new RowGroupWriter(path, schema, task.getConfiguration());
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
  }
}
