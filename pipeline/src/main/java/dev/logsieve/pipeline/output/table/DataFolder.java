package dev.logsieve.pipeline.output.table;

import dev.logsieve.pipeline.output.write.FileTarget;
import dev.logsieve.pipeline.output.write.ResultLayout;
import dev.logsieve.pipeline.output.write.TaskFiles;
import dev.logsieve.pipeline.output.write.Written;
import dev.logsieve.pipeline.output.write.WrittenFile;
import dev.logsieve.pipeline.output.write.parquet.FileColumns;
import dev.logsieve.pipeline.output.write.parquet.QuickParquet;
import dev.logsieve.pipeline.output.write.parquet.RowGroupWriter;
import dev.logsieve.reader.spark.SparkInternals;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.collections4.MapUtils;
import org.apache.commons.io.FilenameUtils;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SerializableTable;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.shaded.org.apache.parquet.format.Util;
import org.apache.iceberg.shaded.org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.iceberg.util.LocationUtil;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * One run's data files, in a folder that no other run uses. It travels to the executors.
 *
 * @param partitions the result's partition columns, as the tasks give their values
 */
record DataFolder(
    TableFiles files,
    String folder,
    QuickParquet parquet,
    PartitionSpec spec,
    MetricsConfig metrics,
    LocalDate date,
    List<StructField> partitions)
    implements FileTarget {
  /** A data file as Iceberg's commit takes it. */
  record File(DataFile data, BitSet filledLeaves) implements WrittenFile {
    @Override
    public String name() {
      return FilenameUtils.getName(data.location());
    }

    @Override
    public long rows() {
      return data.recordCount();
    }
  }

  static String root(Table table) {
    return LocationUtil.stripTrailingSlash(
        table
            .properties()
            .getOrDefault(
                TableProperties.WRITE_DATA_LOCATION,
                LocationUtil.stripTrailingSlash(table.location()) + "/data"));
  }

  static String location(Loads loads, String id) {
    return root(loads.table()) + "/" + TableLayout.LOAD_DATE + "=" + loads.date() + "/" + id;
  }

  /** The table must fit the result. {@code heap} is the bytes of heap that one task may use. */
  static DataFolder of(Loads loads, String id, ResultLayout result, long heap) throws IOException {
    Table table = loads.table();
    SparkSession spark = result.spark();
    Map<String, String> options = new HashMap<>(QuickParquet.options(heap));
    options.putAll(
        QuickParquet.codecOptions(
            table
                .properties()
                .getOrDefault(TableProperties.PARQUET_COMPRESSION, QuickParquet.codec(spark))));
    FileColumns columns =
        new SchemaChange(table, TableLayout.of(loads.name(), result).columns()).columns();
    return new DataFolder(
        TableFiles.of(SerializableTable.copyOf(table)),
        location(loads, id),
        QuickParquet.of(spark, columns, options),
        table.spec(),
        MetricsConfig.forTable(table),
        loads.date(),
        result.partitionColumns().stream().map(result.schema()::apply).toList());
  }

  @Override
  public Written finish(List<WrittenFile> written) {
    Set<String> present =
        files.list(folder).map(FilenameUtils::getName).collect(Collectors.toSet());
    for (String stray :
        TaskFiles.strays(
            present, written.stream().map(WrittenFile::name).toList(), new Path(folder))) {
      files.io().deleteFile(folder + "/" + stray);
    }
    return Written.of(written, parquet);
  }

  @Override
  public NewFile create(String name, InternalRow partition) throws IOException {
    String file = folder + "/" + name + parquet.extension();
    RowGroupWriter writer = parquet.writeTo(files.create(file));
    UnaryOperator<InternalRow> dated = SparkInternals.appending((int) date.toEpochDay());
    return new NewFile(
        writer,
        row -> writer.write(dated.apply(row)),
        () ->
            new File(
                DataFiles.builder(spec)
                    .withPath(file)
                    .withFormat(FileFormat.PARQUET)
                    .withPartition(partition(partition))
                    .withFileSizeInBytes(writer.length())
                    .withSplitOffsets(writer.rowGroupOffsets())
                    .withMetrics(statistics(writer))
                    .build(),
                writer.filledLeaves()));
  }

  private StructLike partition(InternalRow values) {
    Map<String, @Nullable Object> byColumn =
        new HashMap<>(Map.of(TableLayout.LOAD_DATE, (int) date.toEpochDay()));
    for (int index = 0; index < partitions.size(); index++) {
      byColumn.put(
          partitions.get(index).name(), values.get(index, partitions.get(index).dataType()));
    }
    PartitionData partition = new PartitionData(spec.partitionType());
    for (int index = 0; index < partition.size(); index++) {
      PartitionField field = spec.fields().get(index);
      if (field.transform().isIdentity()) {
        partition.set(
            index,
            IcebergTypes.value(
                byColumn.get(spec.schema().findColumnName(field.sourceId())),
                spec.schema().findType(field.sourceId())));
      }
    }
    return partition;
  }

  /**
   * A row group with a NaN has no bounds, and Iceberg would use the other row groups' bounds for
   * the whole file. So such a column gets none.
   */
  private Metrics statistics(RowGroupWriter writer) throws IOException {
    // Iceberg has its own copy of Parquet's classes. Its way to open the file would parse Hadoop's
    // XML each time.
    Metrics read =
        ParquetUtil.footerMetrics(
            new ParquetMetadataConverter()
                .fromParquetMetadata(
                    Util.readFileMetaData(new ByteArrayInputStream(writer.footer()))),
            Stream.empty(),
            metrics);
    Map<Integer, ByteBuffer> least = new HashMap<>(MapUtils.emptyIfNull(read.lowerBounds()));
    Map<Integer, ByteBuffer> greatest = new HashMap<>(MapUtils.emptyIfNull(read.upperBounds()));
    for (Integer field : writer.fieldsWithNan()) {
      least.remove(field);
      greatest.remove(field);
    }
    return new Metrics(
        read.recordCount(),
        read.columnSizes(),
        read.valueCounts(),
        read.nullValueCounts(),
        read.nanValueCounts(),
        least,
        greatest);
  }

  @Override
  public void close() {
    files.io().close();
  }
}
