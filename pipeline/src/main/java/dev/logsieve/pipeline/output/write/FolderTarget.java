package dev.logsieve.pipeline.output.write;

import dev.logsieve.pipeline.output.write.format.FileFormat;
import dev.logsieve.pipeline.output.write.format.RowWriter;
import dev.logsieve.pipeline.output.write.format.TextFormat;
import dev.logsieve.pipeline.output.write.parquet.FileColumns;
import dev.logsieve.pipeline.output.write.parquet.QuickParquet;
import dev.logsieve.pipeline.spark.InternalRows;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.rows.Schemas;
import dev.logsieve.reader.spark.SparkInternals;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Files in one new folder, below the Hive-style folders that Spark would make. */
public record FolderTarget(FileFormat format, Path folder, List<StructField> partitions)
    implements FileTarget {
  private record File(String name, long rows, BitSet filledLeaves) implements WrittenFile {}

  /**
   * Whether logsieve's writer can write this result. Otherwise Spark's writer does, and reports
   * invalid partition columns.
   */
  public static boolean canWrite(ResultLayout result) {
    StructType schema = result.schema();
    SparkSession spark = result.spark();
    boolean knowsFormat =
        syntax(result)
            .map(
                syntax ->
                    Schemas.parts(schema).stream().allMatch(syntax::canWrite)
                        && !SparkInternals.hadoopSettings(spark)
                            .getBoolean(FileOutputFormat.COMPRESS, false))
            .orElseGet(() -> QuickParquet.canWrite(spark, schema));
    return knowsFormat
        && result.partitionColumns().size() < schema.size()
        && result.partitionColumns().stream()
            .noneMatch(name -> Schemas.isNested(schema.apply(name).dataType()));
  }

  private static Optional<TextFormat.Syntax> syntax(ResultLayout result) {
    return result.format() == OutputFormat.PARQUET
        ? Optional.empty()
        : Optional.of(TextFormat.Syntax.valueOf(result.format().name()));
  }

  /** {@code heap} is the bytes of heap that one task may use. */
  public static FolderTarget of(ResultLayout result, Path folder, long heap) throws IOException {
    StructType schema = result.schema();
    SparkSession spark = result.spark();

    Optional<TextFormat.Syntax> syntax = syntax(result);
    FileFormat format =
        syntax.isPresent()
            ? TextFormat.of(syntax.get(), spark, schema, result.partitionColumns())
            : QuickParquet.of(
                spark,
                FileColumns.of(schema, result.partitionColumns()),
                QuickParquet.options(heap));
    return new FolderTarget(
        format, folder, result.partitionColumns().stream().map(schema::apply).toList());
  }

  private Path attempts() {
    return folder.suffix("-attempts");
  }

  @Override
  public NewFile create(String name, InternalRow partition) throws IOException {
    StringBuilder path = new StringBuilder();
    for (int index = 0; index < partitions.size(); index++) {
      StructField column = partitions.get(index);
      path.append(
              SparkInternals.folderName(
                  column.name(), InternalRows.text(partition, index, column.dataType())))
          .append('/');
    }
    path.append(name).append(format.extension());
    Path file = Storage.child(attempts(), path.toString());
    RowWriter writer = format.writeTo(format.storage().fileSystem(file).create(file, false));
    return new NewFile(
        writer,
        writer::write,
        () -> new File(path.toString(), writer.rows(), writer.filledLeaves()));
  }

  @Override
  public Written finish(List<WrittenFile> written) throws IOException {
    format.storage().createFolder(attempts());
    List<WrittenFile> files =
        written.isEmpty() && partitions.isEmpty() ? List.of(emptyFile()) : written;
    TaskFiles.move(
        format.storage(), attempts(), folder, files.stream().map(WrittenFile::name).toList());
    return Written.of(files, format);
  }

  /** With no file, readers would not know the columns. */
  private WrittenFile emptyFile() throws IOException {
    NewFile file = create(FileWrite.fileName(0, UUID.randomUUID(), 0), InternalRow.empty());
    try (RowWriter writer = file.writer()) {
      writer.finish();
    }
    return file.description().get();
  }
}
