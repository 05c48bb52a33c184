package dev.logsieve.pipeline.output.parquet;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetOutputFormat;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopOutputFile;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.execution.datasources.parquet.ParquetWriteSupport;
import org.apache.spark.sql.types.StructType;

/**
 * Writes one Parquet file of flat rows. {@link ColumnChunk} encodes the pages; the schema is
 * Spark's, and compression, checksums, indexes and the footer are the Parquet library's.
 */
final class FlatWriter extends OutputWriter {
  private static final int ROWS_BETWEEN_SIZE_CHECKS = 16;

  private final String path;
  private final StructType types;
  private final WriteSupport.WriteContext layout;
  private final CodecFactory codecs;
  private final CompressionCodecName codec;
  private final ParquetFileWriter file;
  private final long rowGroupBytes;
  private final ColumnChunk[] chunks;
  private ColumnChunkPageWriteStore pages;
  private long rows;

  FlatWriter(String path, StructType types, Configuration settings) throws IOException {
    this.path = path;
    this.types = types;
    this.layout = new ParquetWriteSupport().init(settings);
    this.codecs = new CodecFactory(settings, ParquetProperties.DEFAULT_PAGE_SIZE);
    this.codec = CompressionCodecName.fromConf(settings.get(ParquetOutputFormat.COMPRESSION));
    // Every core may be holding a row group.
    Runtime jvm = Runtime.getRuntime();
    long share = Math.max(16L << 20, jvm.maxMemory() / 3 / jvm.availableProcessors());
    this.rowGroupBytes = Math.min(share, ParquetOutputFormat.getLongBlockSize(settings));
    this.file =
        new ParquetFileWriter(
            HadoopOutputFile.fromPath(new Path(path), settings),
            layout.getSchema(),
            ParquetFileWriter.Mode.CREATE,
            rowGroupBytes,
            ParquetWriter.MAX_PADDING_SIZE_DEFAULT,
            ParquetProperties.DEFAULT_COLUMN_INDEX_TRUNCATE_LENGTH,
            ParquetProperties.DEFAULT_STATISTICS_TRUNCATE_LENGTH,
            ParquetProperties.DEFAULT_PAGE_WRITE_CHECKSUM_ENABLED);
    this.chunks = new ColumnChunk[types.size()];
    this.pages = startRowGroup();
    file.start();
  }

  private ColumnChunkPageWriteStore startRowGroup() {
    ColumnChunkPageWriteStore store =
        new ColumnChunkPageWriteStore(
            codecs.getCompressor(codec),
            layout.getSchema(),
            new HeapByteBufferAllocator(),
            ParquetProperties.DEFAULT_COLUMN_INDEX_TRUNCATE_LENGTH);
    List<ColumnDescriptor> columns = layout.getSchema().getColumns();
    Arrays.setAll(
        chunks,
        index ->
            new ColumnChunk(
                columns.get(index),
                types.fields()[index].dataType(),
                store.getPageWriter(columns.get(index))));
    rows = 0;
    return store;
  }

  @Override
  public void write(InternalRow row) {
    try {
      for (int index = 0; index < chunks.length; index++) {
        chunks[index].add(row, index);
      }
      if (++rows % ROWS_BETWEEN_SIZE_CHECKS == 0 && bytes() >= rowGroupBytes) {
        endRowGroup();
        pages = startRowGroup();
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private long bytes() {
    long bytes = 0;
    for (ColumnChunk chunk : chunks) {
      bytes += chunk.bytes();
    }
    return bytes;
  }

  private void endRowGroup() throws IOException {
    for (ColumnChunk chunk : chunks) {
      chunk.finish();
    }
    file.startBlock(rows);
    pages.flushToFileWriter(file);
    file.endBlock();
  }

  @Override
  public void close() {
    try {
      if (rows > 0) {
        endRowGroup();
      }
      file.end(layout.getExtraMetaData());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    } finally {
      codecs.release();
    }
  }

  @Override
  public String path() {
    return path;
  }
}
