package dev.logsieve.pipeline.output.table;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.output.folder.FolderOutput;
import dev.logsieve.reader.scan.ScanTable;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SerializableTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterator;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.spark.data.SparkParquetReaders;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.types.StructType;

/**
 * A scan of data files that no snapshot has yet. On an object store it reads them through the
 * table's own client, since Spark may have no access of its own.
 *
 * @param columns those that the query needs
 */
record StagedRows(TableFiles storage, Schema columns, List<String> files) implements Scan, Batch {
  /** The rows of the files, with these of the table's columns. */
  static Dataset<Row> of(Engine engine, Table table, String[] names, List<DataFile> files) {
    Schema all = only(table.schema(), names);
    List<String> locations = files.stream().map(DataFile::location).toList();
    if (!files.isEmpty() && FolderOutput.isOnDisk(locations.get(0))) {
      // Spark's reader takes half the time. The run's folder holds these files and no others.
      return engine
          .reader()
          .schema(toSpark(all))
          .parquet(new Path(locations.get(0)).getParent().toString());
    }
    TableFiles storage = TableFiles.of(SerializableTable.copyOf(table));
    return new ScanTable(
            "staged rows",
            toSpark(all),
            isApproved ->
                new SupportsPushDownRequiredColumns() {
                  private Schema needed = all;

                  @Override
                  public void pruneColumns(StructType required) {
                    needed = only(all, required.fieldNames());
                  }

                  @Override
                  public Scan build() {
                    return new StagedRows(storage, needed, locations);
                  }
                })
        .load(engine.spark());
  }

  private static Schema only(Schema schema, String[] names) {
    return new Schema(Stream.of(names).map(schema.asStruct()::field).toList());
  }

  private static StructType toSpark(Schema schema) {
    return (StructType) IcebergTypes.toSpark(schema.asStruct());
  }

  @Override
  public StructType readSchema() {
    return toSpark(columns);
  }

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public InputPartition[] planInputPartitions() {
    return files.stream().map(StagedFile::new).toArray(InputPartition[]::new);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return new Readers(storage, columns);
  }

  private record StagedFile(String location) implements InputPartition {}

  private record Readers(TableFiles storage, Schema columns) implements PartitionReaderFactory {
    @Override
    public PartitionReader<InternalRow> createReader(InputPartition file) {
      CloseableIterator<InternalRow> rows =
          Parquet.read(storage.io().newInputFile(((StagedFile) file).location))
              .project(columns)
              .createReaderFunc(stored -> SparkParquetReaders.buildReader(columns, stored))
              .reuseContainers()
              .<InternalRow>build()
              .iterator();
      return new PartitionReader<>() {
        private InternalRow current = InternalRow.empty();

        @Override
        public boolean next() {
          boolean hasNext = rows.hasNext();
          current = hasNext ? rows.next() : current;
          return hasNext;
        }

        @Override
        public InternalRow get() {
          return current;
        }

        @Override
        public void close() throws IOException {
          IOUtils.close(rows, storage.io());
        }
      };
    }
  }
}
