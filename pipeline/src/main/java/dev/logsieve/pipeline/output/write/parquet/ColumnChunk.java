package dev.logsieve.pipeline.output.write.parquet;

import static java.util.Objects.requireNonNull;

import dev.logsieve.reader.rows.SourceColumn;
import dev.logsieve.reader.scan.DecodedRow;
import java.io.IOException;
import java.util.Arrays;
import org.apache.commons.lang3.StringUtils;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForLong;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * One column of one row group. Values are only copied as they arrive. When a page is full, its
 * dictionary lookups and statistics are each one tight loop over bytes that are in the cache.
 *
 * <p>Page sizes, and when a dictionary is given up, follow Parquet's own writer.
 */
final class ColumnChunk extends Shredder {
  private static final int PAGE_ROWS = 20_000;
  private static final int PAGE_BYTES = 1 << 20;

  /** How a value is taken from Spark. */
  private enum Kind {
    BOOLEAN,
    BYTE,
    SHORT,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    DECIMAL,
    TEXT,
    BINARY
  }

  private final ColumnDescriptor column;
  private final PrimitiveTypeName physical;
  private final Kind kind;
  private final DecimalType decimal;
  private final PageWriter pages;
  private final RawSize raw;
  private final PlainValues page;
  private final Levels levels;
  private final Dictionary dictionary;

  /** A record's offset rises in small steps, so it is stored as differences of about a byte. */
  private final boolean isOffset;

  private boolean usingDictionary;
  private boolean hasValue;

  private int rows;
  private int entries;

  /** About how many bytes a row group's values have, which its columns add up together. */
  static final class RawSize {
    long bytes;
  }

  ColumnChunk(ColumnDescriptor column, DataType type, PageWriter pages, RawSize raw) {
    super(column.getMaxDefinitionLevel() - 1);
    this.column = column;
    this.physical = column.getPrimitiveType().getPrimitiveTypeName();
    this.kind = requireNonNull(kind(type));
    this.decimal = type instanceof DecimalType exact ? exact : DataTypes.createDecimalType();
    this.pages = pages;
    this.levels = new Levels(column);
    this.raw = raw;
    this.page =
        new PlainValues(
            switch (physical) {
              case BOOLEAN -> 1;
              case INT32, FLOAT -> Integer.BYTES;
              case INT64, DOUBLE -> Long.BYTES;
              case BINARY -> PlainValues.TEXT;
              default -> column.getPrimitiveType().getTypeLength();
            });
    this.dictionary = new Dictionary(page.width);
    this.isOffset =
        kind == Kind.LONG
            && Arrays.equals(column.getPath(), new String[] {SourceColumn.NAME, "offset"});
    this.usingDictionary =
        !isOffset
            && physical != PrimitiveTypeName.BOOLEAN
            && physical != PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
  }

  static boolean canWrite(DataType type) {
    return kind(type) != null;
  }

  private static @Nullable Kind kind(DataType type) {
    return switch (StringUtils.substringBefore(type.typeName(), "(")) {
      case "boolean" -> Kind.BOOLEAN;
      case "byte" -> Kind.BYTE;
      case "short" -> Kind.SHORT;
      case "integer", "date" -> Kind.INT;
      case "long", "timestamp", "timestamp_ntz" -> Kind.LONG;
      case "float" -> Kind.FLOAT;
      case "double" -> Kind.DOUBLE;
      case "decimal" -> Kind.DECIMAL;
      case "string" -> Kind.TEXT;
      case "binary" -> Kind.BINARY;
      default -> null;
    };
  }

  @Override
  void addAbsent(int repetition, int definition, int count) throws IOException {
    addLevels(repetition, definition, count);
  }

  /** A page holds whole rows, so that a reader can skip it. */
  private void addLevels(int repetition, int definition, int count) throws IOException {
    if (repetition == 0) {
      if (rows >= PAGE_ROWS || page.size >= PAGE_BYTES) {
        writePage();
      }
      rows += count;
    }
    entries += count;
    raw.bytes += Long.BYTES;
    levels.add(repetition, definition, count);
  }

  @Override
  void addValue(SpecializedGetters parent, int index, int repetition) throws IOException {
    addLevels(repetition, nullLevel + 1, 1);
    switch (kind) {
      case BOOLEAN -> page.addNumber(parent.getBoolean(index) ? 1 : 0);
      case BYTE -> page.addNumber(parent.getByte(index));
      case SHORT -> page.addNumber(parent.getShort(index));
      case INT -> page.addNumber(parent.getInt(index));
      case LONG -> page.addNumber(parent.getLong(index));
      case FLOAT -> addFloat(parent.getFloat(index));
      case DOUBLE -> page.addNumber(Double.doubleToLongBits(parent.getDouble(index)));
      case DECIMAL -> addDecimal(parent.getDecimal(index, decimal.precision(), decimal.scale()));
      case TEXT ->
          raw.bytes +=
              parent instanceof DecodedRow row
                  ? page.addText(row.cell(index).text())
                  : page.addText(parent.getUTF8String(index));
      case BINARY -> raw.bytes += page.addText(UTF8String.fromBytes(parent.getBinary(index)));
    }
  }

  private void addFloat(float value) {
    page.addNumber(
        physical == PrimitiveTypeName.DOUBLE
            ? Double.doubleToLongBits(value)
            : Float.floatToIntBits(value));
  }

  private void addDecimal(Decimal value) {
    if (physical == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY) {
      page.addWideNumber(value.toJavaBigDecimal().unscaledValue());
    } else {
      page.addNumber(value.toUnscaledLong());
    }
  }

  @Override
  void finish() throws IOException {
    if (rows > 0) {
      writePage();
    }
    PlainValues kept = dictionary.values;
    if (kept.count > 0) {
      BytesInput values = BytesInput.from(kept.bytes, 0, kept.size);
      pages.writeDictionaryPage(new DictionaryPage(values, kept.count, dictionaryEncoding()));
    }
  }

  /** The name that version 1 of the format, which Spark writes, has for it. */
  @SuppressWarnings("deprecation")
  private static Encoding dictionaryEncoding() {
    return Encoding.PLAIN_DICTIONARY;
  }

  private void writePage() throws IOException {
    Statistics<?> statistics = Statistics.createStats(column.getPrimitiveType());
    statistics.incrementNumNulls(entries - page.count);
    hasValue |= page.count > 0;
    int[] starts = page.starts();
    int[] ids = usingDictionary && page.count > 0 ? dictionary.idsOf(page, starts) : null;
    BytesInput values = ids == null ? null : byDictionary(ids);
    Encoding encoding = values == null ? Encoding.PLAIN : dictionaryEncoding();
    if (isOffset) {
      values = differences(starts);
      encoding = Encoding.DELTA_BINARY_PACKED;
      Bounds.note(statistics, page, starts);
    } else if (ids == null || values == null) {
      values =
          physical == PrimitiveTypeName.BOOLEAN
              ? bitPacked()
              : BytesInput.from(page.bytes, 0, page.size);
      Bounds.note(statistics, page, starts);
    } else {
      Bounds.note(statistics, dictionary.values, dictionary.startsOf(ids));
    }
    pages.writePage(
        BytesInput.concat(levels.take(), values),
        entries,
        rows,
        statistics,
        Encoding.RLE,
        Encoding.RLE,
        encoding);
    page.clear();
    rows = 0;
    entries = 0;
  }

  /** The page as numbers in the dictionary, or null once that no longer pays. */
  private @Nullable BytesInput byDictionary(int[] ids) {
    RunLengths packed = new RunLengths(Math.max(0, dictionary.count - 1));
    packed.addAll(ids);
    BytesInput encoded =
        BytesInput.concat(BytesInput.from(new byte[] {(byte) packed.width()}), packed.finish());
    long size = dictionary.size;
    usingDictionary =
        size <= PAGE_BYTES && (dictionary.values.count > 0 || size + encoded.size() < page.size);
    if (!usingDictionary) {
      dictionary.close();
      return null;
    }
    dictionary.keep(page);
    return encoded;
  }

  private BytesInput differences(int[] starts) {
    ValuesWriter writer =
        new DeltaBinaryPackingValuesWriterForLong(
            starts.length + 64, PAGE_BYTES, HeapByteBufferAllocator.getInstance());
    for (int start : starts) {
      writer.writeLong(page.word(start));
    }
    return writer.getBytes();
  }

  private BytesInput bitPacked() {
    byte[] packed = new byte[(page.count + 7) / 8];
    for (int value = 0; value < page.count; value++) {
      packed[value / 8] |= (byte) (page.bytes[value] << (value % 8));
    }
    return BytesInput.from(packed);
  }

  /** Whether any entry of the finished chunk is not null. */
  boolean hasValue() {
    return hasValue;
  }

  /** The memory that it holds. */
  long bytes() {
    return pages.getMemSize() + page.bytes.length + dictionary.memory() + levels.memory();
  }
}
