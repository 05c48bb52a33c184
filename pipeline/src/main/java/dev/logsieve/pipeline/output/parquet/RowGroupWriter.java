package dev.logsieve.pipeline.output.parquet;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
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
 * Writes one Parquet file. {@link Shredder} takes rows apart, and {@link ColumnChunk} encodes the
 * pages; the schema is Spark's, and compression, checksums, indexes and the footer are the Parquet
 * library's.
 */
final class RowGroupWriter extends OutputWriter {
  /** The most memory for a row group, in Hadoop's settings. */
  static final String MEMORY = "logsieve.parquet.memory";

  /** The most bytes that a row group's values may have when they are read back. */
  static final String RAW_BYTES = "logsieve.parquet.raw-bytes";

  /** Adding up the columns' memory takes too long to do for every row. */
  private static final int BYTES_BETWEEN_CHECKS = 512 << 10;

  private final String path;
  private final StructType types;
  private final WriteSupport.WriteContext layout;
  private final CodecFactory codecs;
  private final CompressionCodecName codec;
  private final ParquetFileWriter file;
  private final long rowGroupBytes;
  private final long mostRawBytes;
  private final Shredder[] fields;
  private final List<ColumnChunk> chunks = new ArrayList<>();
  private final ColumnChunk.RawSize raw = new ColumnChunk.RawSize();
  private long nextCheck;
  private ColumnChunkPageWriteStore pages;
  private long rows;

  RowGroupWriter(String path, StructType types, Configuration settings) throws IOException {
    this.path = path;
    this.types = types;
    this.layout = new ParquetWriteSupport().init(settings);
    this.codecs = new CodecFactory(settings, ParquetProperties.DEFAULT_PAGE_SIZE);
    this.codec = CompressionCodecName.fromConf(settings.get(ParquetOutputFormat.COMPRESSION));
    this.rowGroupBytes =
        Math.min(
            settings.getLong(MEMORY, Long.MAX_VALUE),
            ParquetOutputFormat.getLongBlockSize(settings));
    this.mostRawBytes = settings.getLong(RAW_BYTES, Long.MAX_VALUE);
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
    this.fields = new Shredder[types.size()];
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
    chunks.clear();
    Arrays.setAll(
        fields,
        index ->
            Shredder.of(
                layout.getSchema(),
                new String[] {layout.getSchema().getFieldName(index)},
                types.fields()[index].dataType(),
                (column, type) -> {
                  ColumnChunk chunk =
                      new ColumnChunk(column, type, store.getPageWriter(column), raw);
                  chunks.add(chunk);
                  return chunk;
                }));
    rows = 0;
    raw.bytes = 0;
    nextCheck = 0;
    return store;
  }

  @Override
  public void write(InternalRow row) {
    try {
      for (int index = 0; index < fields.length; index++) {
        fields[index].add(row, index, 0);
      }
      rows++;
      if (raw.bytes >= nextCheck) {
        nextCheck = raw.bytes + BYTES_BETWEEN_CHECKS;
        if (raw.bytes >= mostRawBytes || bytes() >= rowGroupBytes) {
          endRowGroup();
          pages = startRowGroup();
        }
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
    for (Shredder field : fields) {
      field.finish();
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
