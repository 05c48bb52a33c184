package dev.logsieve.pipeline.output.write;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.output.write.parquet.FileColumns;
import dev.logsieve.pipeline.output.write.parquet.QuickParquet;
import dev.logsieve.pipeline.output.write.parquet.RowGroupWriter;
import dev.logsieve.pipeline.spark.InternalRows;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.rows.Schemas;
import dev.logsieve.reader.spark.SparkInternals;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Files from the quick writer in one folder, with the Hive-style folders that Spark would make. */
record ParquetFolder(QuickParquet parquet, Path folder, List<StructField> partitions)
    implements ParquetWrite.Target<ParquetFolder.File> {
  /** A written file, by its name relative to the folder. */
  record File(String name, long rows) implements Serializable {}

  /** Spark's own writer says what is wrong with partitions that no folder can have. */
  static boolean canWrite(Engine engine, Result result) {
    StructType schema = result.rows().schema();
    return QuickParquet.canWrite(engine.spark(), schema)
        && result.partitionColumns().size() < schema.size()
        && result.partitionColumns().stream()
            .noneMatch(name -> Schemas.isNested(schema.apply(name).dataType()));
  }

  /** Writes a new folder, and leaves in it only the files that it returns. */
  static List<File> write(Engine engine, Dataset<Row> rows, List<String> partitions, Path folder)
      throws IOException {
    Storage storage = engine.storage();
    ParquetFolder target =
        new ParquetFolder(
            QuickParquet.of(
                engine.spark(),
                FileColumns.of(rows.schema(), partitions),
                QuickParquet.options(engine.heapPerTask())),
            folder.suffix("-attempts"),
            partitions.stream().map(rows.schema()::apply).toList());
    storage.createFolder(target.folder);
    List<File> files = ParquetWrite.run(rows, partitions, target);
    if (files.isEmpty() && partitions.isEmpty()) {
      files = List.of(target.emptyFile());
    }
    TaskFiles.move(storage, target.folder, folder, files.stream().map(File::name).toList());
    return files;
  }

  /** With no file, readers would not know the columns. */
  private File emptyFile() throws IOException {
    ParquetWrite.NewFile<File> file =
        create(ParquetWrite.fileName(0, UUID.randomUUID(), 0), InternalRow.empty());
    try (RowGroupWriter writer = file.writer()) {
      writer.finish();
    }
    return file.description().get();
  }

  @Override
  public ParquetWrite.NewFile<File> create(String name, InternalRow partition) throws IOException {
    StringBuilder path = new StringBuilder();
    for (int index = 0; index < partitions.size(); index++) {
      StructField column = partitions.get(index);
      path.append(
              SparkInternals.folderName(
                  column.name(), InternalRows.text(partition, index, column.dataType())))
          .append('/');
    }
    path.append(name).append(parquet.extension());
    RowGroupWriter writer = parquet.create(Storage.child(folder, path.toString()));
    return new ParquetWrite.NewFile<>(
        writer, writer::write, () -> new File(path.toString(), writer.rows()));
  }
}
