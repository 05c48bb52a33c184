package dev.logsieve.pipeline.output.write;

import dev.logsieve.pipeline.output.write.parquet.FileColumns;
import dev.logsieve.pipeline.output.write.parquet.QuickParquet;
import dev.logsieve.pipeline.output.write.parquet.RowGroupWriter;
import dev.logsieve.pipeline.spark.InternalRows;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.rows.Schemas;
import dev.logsieve.reader.spark.SparkInternals;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Parquet files in one new folder, below the Hive-style folders that Spark would make. */
public record ParquetFolder(QuickParquet parquet, Path folder, List<StructField> partitions)
    implements FileTarget {
  private record File(String name, long rows) implements WrittenFile {}

  /**
   * Whether logsieve's writer can write this result. Otherwise Spark's writer does, and reports
   * invalid partition columns.
   */
  public static boolean canWrite(Result result) {
    StructType schema = result.rows().schema();
    return result.format() == OutputFormat.PARQUET
        && QuickParquet.canWrite(result.rows().sparkSession(), schema)
        && result.partitionColumns().size() < schema.size()
        && result.partitionColumns().stream()
            .noneMatch(name -> Schemas.isNested(schema.apply(name).dataType()));
  }

  /** {@code heap} is the bytes of heap that one task may use. */
  public static ParquetFolder of(Result result, Path folder, long heap) throws IOException {
    StructType schema = result.rows().schema();
    return new ParquetFolder(
        QuickParquet.of(
            result.rows().sparkSession(),
            FileColumns.of(schema, result.partitionColumns()),
            QuickParquet.options(heap)),
        folder,
        result.partitionColumns().stream().map(schema::apply).toList());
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
    path.append(name).append(parquet.extension());
    RowGroupWriter writer = parquet.create(Storage.child(attempts(), path.toString()));
    return new NewFile(writer, writer::write, () -> new File(path.toString(), writer.rows()));
  }

  @Override
  public Written finish(List<WrittenFile> written) throws IOException {
    parquet.storage().createFolder(attempts());
    List<WrittenFile> files =
        written.isEmpty() && partitions.isEmpty() ? List.of(emptyFile()) : written;
    TaskFiles.move(
        parquet.storage(), attempts(), folder, files.stream().map(WrittenFile::name).toList());
    return Written.of(files);
  }

  /** With no file, readers would not know the columns. */
  private WrittenFile emptyFile() throws IOException {
    NewFile file = create(ParquetWrite.fileName(0, UUID.randomUUID(), 0), InternalRow.empty());
    try (RowGroupWriter writer = file.writer()) {
      writer.finish();
    }
    return file.description().get();
  }
}
