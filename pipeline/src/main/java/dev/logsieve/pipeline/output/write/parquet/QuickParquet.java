package dev.logsieve.pipeline.output.write.parquet;

import dev.logsieve.pipeline.output.write.format.FileFormat;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.rows.Schemas;
import dev.logsieve.reader.spark.SparkInternals;
import java.io.IOException;
import java.io.OutputStream;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetOutputFormat;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;

/**
 * Makes Parquet files as Spark does, with a quicker writer. Spark's own makes several objects and a
 * dozen calls for each value, hashes text a byte at a time, and writes a null for each absent leaf;
 * for logs that costs several times as much as reading the JSON. It travels to the executors.
 */
public record QuickParquet(FileColumns columns, Broadcast<SerializableConfiguration> settings)
    implements FileFormat {
  private static final String LEGACY_FORMAT = "spark.sql.parquet.writeLegacyFormat";
  private static final Set<String> HONOURED =
      Set.of(
          "parquet.compression",
          "parquet.block.size",
          "parquet.writer.version",
          "parquet.summary.metadata.level");

  /** Whether it knows every type, and would honour every option. */
  public static boolean canWrite(SparkSession spark, StructType schema) {
    return canWrite(schema) && unknownOptions(spark).isEmpty();
  }

  private static boolean canWrite(DataType type) {
    return Schemas.isNested(type)
        ? !Schemas.parts(type).isEmpty()
            && Schemas.parts(type).stream().allMatch(QuickParquet::canWrite)
        : ColumnChunk.canWrite(type);
  }

  /** The session's Parquet options that only Spark's writer honours, such as for encryption. */
  public static Set<String> unknownOptions(SparkSession spark) {
    Configuration settings = SparkInternals.hadoopSettings(spark);
    Set<String> keys = new TreeSet<>(settings.getValByRegex("^parquet\\.").keySet());
    keys.removeAll(HONOURED);
    if (!settings.get("parquet.writer.version", "v1").matches("v1|PARQUET_1_0")) {
      keys.add("parquet.writer.version");
    }
    if (Boolean.parseBoolean(spark.conf().get(LEGACY_FORMAT))) {
      keys.add(LEGACY_FORMAT);
    }
    return keys;
  }

  /** The writer's options for a codec, by any name that Parquet knows. */
  public static Map<String, String> codecOptions(String codec) {
    return Map.of(ParquetOutputFormat.COMPRESSION, CompressionCodecName.fromConf(codec).name());
  }

  /** The session's codec. */
  public static String codec(SparkSession spark) {
    return spark
        .conf()
        .get("spark.sql.parquet.compression.codec")
        .toLowerCase(Locale.ROOT)
        .replace("none", "uncompressed");
  }

  /** The writer's options for a task that may use this much of the heap. */
  public static Map<String, String> options(long heapPerTask) {
    return Map.of(RowGroupWriter.MEMORY, String.valueOf(Math.max(16L << 20, heapPerTask / 2)));
  }

  /** With the settings that Spark would prepare for a write, and {@code options} over them. */
  public static QuickParquet of(
      SparkSession spark, FileColumns columns, Map<String, String> options) throws IOException {
    org.apache.hadoop.mapreduce.Job job =
        org.apache.hadoop.mapreduce.Job.getInstance(SparkInternals.hadoopSettings(spark));
    // Of Scala's collections, this one has the same name in 2.12 and 2.13.
    new ParquetFileFormat()
        .prepareWrite(
            spark, job, scala.collection.immutable.Map$.MODULE$.empty(), columns.stored());
    Configuration settings = job.getConfiguration();
    Storage.LOCAL_FILES.forEach(settings::set);
    settings.set(LEGACY_FORMAT, "false");
    options.forEach(settings::set);
    return new QuickParquet(
        columns,
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .broadcast(new SerializableConfiguration(settings)));
  }

  @Override
  public String extension() {
    return RowGroupWriter.codec(settings.value().value()).getExtension() + ".parquet";
  }

  @Override
  public List<String> nullLeaves(BitSet filled) {
    List<String> leaves = leafPaths("", columns.stored()).toList();
    return IntStream.range(0, leaves.size())
        .filter(leaf -> !filled.get(leaf))
        .mapToObj(leaves::get)
        .distinct()
        .toList();
  }

  /** In the order of the file's columns. The parts of an array or a map end in []. */
  private static Stream<String> leafPaths(String path, DataType type) {
    if (type instanceof StructType struct) {
      return Stream.of(struct.fields())
          .flatMap(field -> leafPaths(Field.join(path, field.name()), field.dataType()));
    }
    return Schemas.isNested(type)
        ? Schemas.parts(type).stream().flatMap(part -> leafPaths(path + "[]", part))
        : Stream.of(path);
  }

  @Override
  public Storage storage() {
    return new Storage(settings.value().value());
  }

  @Override
  public RowGroupWriter writeTo(OutputStream stream) throws IOException {
    return new RowGroupWriter(new StreamFile(stream), columns, settings.value().value());
  }
}
