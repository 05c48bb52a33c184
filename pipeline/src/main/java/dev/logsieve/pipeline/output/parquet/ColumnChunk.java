package dev.logsieve.pipeline.output.parquet;

import dev.logsieve.reader.rows.Schemas;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * One column of one row group. Values are only copied as they arrive. When a page is full, its
 * dictionary lookups and statistics are each one tight loop over bytes that are in the cache.
 *
 * <p>Page sizes, and when a dictionary is given up, follow Parquet's own writer.
 */
final class ColumnChunk {
  private static final int PAGE_ROWS = 20_000;
  private static final int PAGE_BYTES = 1 << 20;

  private final ColumnDescriptor column;
  private final PrimitiveTypeName physical;
  private final @Nullable DecimalType decimal;
  private final PageWriter pages;
  private final PlainValues page = new PlainValues();
  private final BitSet nulls = new BitSet();
  private final Dictionary dictionary = new Dictionary();
  private boolean usingDictionary;

  /** How many of the dictionary's values the pages so far may refer to. */
  private int dictionaryUsed;

  private int rows;

  ColumnChunk(ColumnDescriptor column, DataType type, PageWriter pages) {
    this.column = column;
    this.physical = column.getPrimitiveType().getPrimitiveTypeName();
    this.decimal = type instanceof DecimalType exact ? exact : null;
    this.pages = pages;
    this.usingDictionary = physical != PrimitiveTypeName.BOOLEAN;
  }

  /** Whether Spark stores this type as one number or one run of bytes, with no conversion. */
  static boolean canWrite(DataType type) {
    return type instanceof DecimalType exact
        ? exact.precision() <= 18
        : Schemas.isScalar(type) || type.equals(DataTypes.BinaryType);
  }

  void add(InternalRow row, int index) throws IOException {
    if (row.isNullAt(index)) {
      nulls.set(rows);
    } else if (decimal != null) {
      long unscaled = row.getDecimal(index, decimal.precision(), decimal.scale()).toUnscaledLong();
      page.addNumber(unscaled, physical == PrimitiveTypeName.INT32 ? Integer.BYTES : Long.BYTES);
    } else {
      addValue(row, index);
    }
    if (++rows == PAGE_ROWS || page.size() >= PAGE_BYTES) {
      writePage();
    }
  }

  private void addValue(InternalRow row, int index) {
    switch (physical) {
      case BOOLEAN -> page.addNumber(row.getBoolean(index) ? 1 : 0, 1);
      case INT32 -> page.addNumber(row.getInt(index), Integer.BYTES);
      case INT64 -> page.addNumber(row.getLong(index), Long.BYTES);
      case FLOAT -> page.addNumber(Float.floatToIntBits(row.getFloat(index)), Float.BYTES);
      case DOUBLE -> page.addNumber(Double.doubleToLongBits(row.getDouble(index)), Double.BYTES);
      default ->
          page.addText(
              column.getPrimitiveType().getLogicalTypeAnnotation() == null
                  ? UTF8String.fromBytes(row.getBinary(index))
                  : row.getUTF8String(index));
    }
  }

  void finish() throws IOException {
    if (rows > 0) {
      writePage();
    }
    if (dictionaryUsed > 0) {
      BytesInput values =
          BytesInput.from(dictionary.values.bytes, 0, dictionary.values.starts[dictionaryUsed]);
      pages.writeDictionaryPage(new DictionaryPage(values, dictionaryUsed, dictionaryEncoding()));
    }
  }

  /** The name that version 1 of the format, which Spark writes, has for it. */
  @SuppressWarnings("deprecation")
  private static Encoding dictionaryEncoding() {
    return Encoding.PLAIN_DICTIONARY;
  }

  private void writePage() throws IOException {
    Statistics<?> statistics = Statistics.createStats(column.getPrimitiveType());
    statistics.incrementNumNulls(rows - page.count);
    BitSet used = new BitSet();
    BytesInput values = usingDictionary ? byDictionary(used) : null;
    Encoding encoding = values == null ? Encoding.PLAIN : dictionaryEncoding();
    if (values == null) {
      values =
          physical == PrimitiveTypeName.BOOLEAN
              ? bitPacked()
              : BytesInput.from(page.bytes, 0, page.size());
      measure(statistics, page, IntStream.range(0, page.count).iterator());
    } else {
      measure(statistics, dictionary.values, used.stream().iterator());
    }
    pages.writePage(
        BytesInput.concat(definitionLevels(), values),
        rows,
        rows,
        statistics,
        Encoding.RLE,
        Encoding.RLE,
        encoding);
    page.count = 0;
    rows = 0;
    nulls.clear();
  }

  /** The page as numbers in the dictionary, or null once that no longer pays. */
  private @Nullable BytesInput byDictionary(BitSet used) throws IOException {
    int[] ids = new int[page.count];
    for (int value = 0; value < ids.length; value++) {
      ids[value] = dictionary.idOf(page, value);
      used.set(ids[value]);
    }
    int width = BytesUtils.getWidthFromMaxInt(dictionary.values.count - 1);
    BytesInput encoded =
        BytesInput.concat(BytesInput.from(new byte[] {(byte) width}), runLengths(ids, width));
    long size = dictionary.values.size();
    usingDictionary =
        size <= PAGE_BYTES && (dictionaryUsed > 0 || size + encoded.size() < page.size());
    dictionaryUsed = usingDictionary ? dictionary.values.count : dictionaryUsed;
    return usingDictionary ? encoded : null;
  }

  private BytesInput definitionLevels() throws IOException {
    if (column.getMaxDefinitionLevel() == 0) {
      return BytesInput.empty();
    }
    BytesInput levels;
    if (nulls.isEmpty()) {
      // One run: its length, doubled, and then its value.
      levels =
          BytesInput.concat(
              BytesInput.fromUnsignedVarInt(rows << 1), BytesInput.from(new byte[] {1}));
    } else {
      levels = runLengths(IntStream.range(0, rows).map(row -> nulls.get(row) ? 0 : 1).toArray(), 1);
    }
    return BytesInput.concat(BytesInput.fromInt((int) levels.size()), levels);
  }

  private static BytesInput runLengths(int[] numbers, int width) throws IOException {
    RunLengthBitPackingHybridEncoder encoder =
        new RunLengthBitPackingHybridEncoder(
            width, numbers.length * width / 8 + 64, PAGE_BYTES, new HeapByteBufferAllocator());
    for (int number : numbers) {
      encoder.writeInt(number);
    }
    return encoder.toBytes();
  }

  private BytesInput bitPacked() {
    byte[] packed = new byte[(page.count + 7) / 8];
    for (int value = 0; value < page.count; value++) {
      packed[value / 8] |= (byte) (page.bytes[value] << (value % 8));
    }
    return BytesInput.from(packed);
  }

  /** Notes the least and the greatest of some values. */
  private void measure(
      Statistics<?> statistics, PlainValues values, PrimitiveIterator.OfInt which) {
    int least = -1;
    int greatest = -1;
    while (which.hasNext()) {
      int value = which.nextInt();
      long bits = values.word(value);
      switch (physical) {
        case BOOLEAN -> statistics.updateStats(bits != 0);
        case INT32 -> statistics.updateStats((int) bits);
        case INT64 -> statistics.updateStats(bits);
        case FLOAT -> statistics.updateStats(Float.intBitsToFloat((int) bits));
        case DOUBLE -> statistics.updateStats(Double.longBitsToDouble(bits));
        default -> {
          least = least < 0 || compareText(values, value, least) < 0 ? value : least;
          greatest = greatest < 0 || compareText(values, value, greatest) > 0 ? value : greatest;
        }
      }
    }
    if (least >= 0) {
      statistics.updateStats(text(values, least));
      statistics.updateStats(text(values, greatest));
    }
  }

  private static int compareText(PlainValues values, int one, int other) {
    int[] starts = values.starts;
    return Arrays.compareUnsigned(
        values.bytes,
        starts[one] + Integer.BYTES,
        starts[one + 1],
        values.bytes,
        starts[other] + Integer.BYTES,
        starts[other + 1]);
  }

  private static Binary text(PlainValues values, int value) {
    return Binary.fromConstantByteArray(
        Arrays.copyOfRange(
            values.bytes, values.starts[value] + Integer.BYTES, values.starts[value + 1]));
  }

  /** The memory that it holds. */
  long bytes() {
    return pages.getMemSize() + page.size() + dictionary.values.size();
  }
}
