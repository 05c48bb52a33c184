package dev.logsieve.pipeline.output.write.parquet;

import dev.logsieve.pipeline.output.write.format.RowWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetOutputFormat;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.parquet.ParquetWriteSupport;

/**
 * Writes one Parquet file. {@link Shredder} takes rows apart, and {@link ColumnChunk} encodes the
 * pages; the schema is Spark's, and compression, checksums, indexes and the footer are the Parquet
 * library's.
 */
public final class RowGroupWriter implements RowWriter {
  /** The most memory for a row group, in Hadoop's settings. */
  static final String MEMORY = "logsieve.parquet.memory";

  /** Adding up the columns' memory takes too long to do for every row. */
  private static final int BYTES_BETWEEN_CHECKS = 512 << 10;

  private final StreamFile stream;
  private final FileColumns columns;
  private final MessageType schema;
  private final Map<String, String> metadata;

  /** Where each of the stored columns is in a row. */
  private final int[] ordinals;

  private final CodecFactory codecs;
  private final CompressionCodecName codec;
  private final ParquetFileWriter file;
  private final long rowGroupBytes;

  private final Shredder[] fields;
  private final List<ColumnChunk> chunks = new ArrayList<>();
  private final ColumnChunk.RawSize raw = new ColumnChunk.RawSize();
  private final BitSet filledLeaves = new BitSet();
  private long nextCheck;
  private long memory;
  private ColumnChunkPageWriteStore pages;
  private long rows;
  private long earlierRows;

  RowGroupWriter(StreamFile stream, FileColumns columns, Configuration settings)
      throws IOException {
    WriteSupport.WriteContext layout = new ParquetWriteSupport().init(settings);
    this.stream = stream;
    this.columns = columns;
    this.schema = columns.numbered(layout.getSchema());
    this.metadata = layout.getExtraMetaData();
    this.ordinals =
        Stream.of(columns.stored().fieldNames()).mapToInt(columns.row()::fieldIndex).toArray();
    this.codecs = codecs(settings);
    this.codec = codec(settings);
    this.rowGroupBytes =
        Math.min(
            settings.getLong(MEMORY, Long.MAX_VALUE),
            ParquetOutputFormat.getLongBlockSize(settings));

    this.file =
        new ParquetFileWriter(
            stream,
            schema,
            ParquetFileWriter.Mode.CREATE,
            rowGroupBytes,
            0,
            ParquetProperties.DEFAULT_COLUMN_INDEX_TRUNCATE_LENGTH,
            ParquetProperties.DEFAULT_STATISTICS_TRUNCATE_LENGTH,
            ParquetProperties.DEFAULT_PAGE_WRITE_CHECKSUM_ENABLED);
    this.fields = new Shredder[ordinals.length];
    this.pages = startRowGroup();
    file.start();
  }

  static CompressionCodecName codec(Configuration settings) {
    return CompressionCodecName.fromConf(settings.get(ParquetOutputFormat.COMPRESSION));
  }

  /** A codec makes a new buffer for each page, and most pages of a wide schema are tiny. */
  private static CodecFactory codecs(Configuration settings) {
    Configuration own = new Configuration(settings);
    own.setInt(CommonConfigurationKeysPublic.IO_FILE_BUFFER_SIZE_KEY, 4096);
    return new CodecFactory(own, ParquetProperties.DEFAULT_PAGE_SIZE);
  }

  private ColumnChunkPageWriteStore startRowGroup() {
    ColumnChunkPageWriteStore store =
        new ColumnChunkPageWriteStore(
            codecs.getCompressor(codec),
            schema,
            new HeapByteBufferAllocator(),
            ParquetProperties.DEFAULT_COLUMN_INDEX_TRUNCATE_LENGTH);
    chunks.clear();
    Arrays.setAll(
        fields,
        index ->
            Shredder.of(
                schema,
                new String[] {schema.getFieldName(index)},
                columns.row().fields()[ordinals[index]].dataType(),
                (column, type) -> {
                  ColumnChunk chunk =
                      new ColumnChunk(column, type, store.getPageWriter(column), raw);
                  chunks.add(chunk);
                  return chunk;
                }));
    earlierRows += rows;
    rows = 0;
    raw.bytes = 0;
    nextCheck = 0;
    memory = 0;
    return store;
  }

  @Override
  public void write(InternalRow row) {
    try {
      for (int index = 0; index < fields.length; index++) {
        fields[index].add(row, ordinals[index], 0);
      }
      rows++;
      if (raw.bytes >= nextCheck) {
        nextCheck = raw.bytes + BYTES_BETWEEN_CHECKS;
        memory = bytes();
        if (memory >= rowGroupBytes) {
          flush();
        }
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  public long memory() {
    return memory;
  }

  @Override
  public void flush() throws IOException {
    if (rows > 0) {
      endRowGroup();
      pages = startRowGroup();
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
    IntStream.range(0, chunks.size())
        .filter(leaf -> chunks.get(leaf).hasValue())
        .forEach(filledLeaves::set);
    file.startBlock(rows);
    pages.flushToFileWriter(file);
    file.endBlock();
  }

  @Override
  public void finish() throws IOException {
    if (rows > 0) {
      endRowGroup();
    }
    file.end(metadata);
  }

  @Override
  public long rows() {
    return earlierRows + rows;
  }

  @Override
  public BitSet filledLeaves() {
    return filledLeaves;
  }

  /** The finished file's footer, as the file holds it. */
  public byte[] footer() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Util.writeFileMetaData(
        new ParquetMetadataConverter()
            .toParquetMetadata(ParquetFileWriter.CURRENT_VERSION, file.getFooter()),
        bytes);
    return bytes.toByteArray();
  }

  /** Where each row group of the finished file starts. */
  public List<Long> rowGroupOffsets() {
    return file.getFooter().getBlocks().stream().map(BlockMetaData::getStartingPos).toList();
  }

  /** The ids of the finished file's columns whose greatest value is NaN in some row group. */
  public Set<Integer> fieldsWithNan() {
    return file.getFooter().getBlocks().stream()
        .flatMap(block -> block.getColumns().stream())
        .filter(
            column ->
                column.getStatistics().genericGetMax() instanceof Number greatest
                    && Double.isNaN(greatest.doubleValue()))
        .map(column -> schema.getType(column.getPath().toArray()).getId().intValue())
        .collect(Collectors.toSet());
  }

  @Override
  public long length() {
    return stream.getPos();
  }

  /** A file that was not finished is left unreadable. */
  @Override
  public void close() throws IOException {
    try (stream) {
      codecs.release();
    }
  }
}
