package dev.logsieve.pipeline.output.parquet;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;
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
  private final PlainValues page = new PlainValues();
  private final RunLengths repetitions;
  private final RunLengths definitions;
  private final Dictionary dictionary = new Dictionary();
  private boolean usingDictionary;

  /** How many of the dictionary's values the pages so far may refer to. */
  private int dictionaryUsed;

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
    this.raw = raw;
    this.repetitions = new RunLengths(column.getMaxRepetitionLevel());
    this.definitions = new RunLengths(column.getMaxDefinitionLevel());
    this.usingDictionary =
        physical != PrimitiveTypeName.BOOLEAN && physical != PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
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
      if (rows >= PAGE_ROWS || page.size() >= PAGE_BYTES) {
        writePage();
      }
      rows += count;
    }
    entries += count;
    raw.bytes += Long.BYTES;
    repetitions.add(repetition, count);
    definitions.add(definition, count);
  }

  @Override
  void addValue(SpecializedGetters parent, int index, int repetition) throws IOException {
    addLevels(repetition, nullLevel + 1, 1);
    switch (kind) {
      case BOOLEAN -> page.addNumber(parent.getBoolean(index) ? 1 : 0, 1);
      case BYTE -> page.addNumber(parent.getByte(index), Integer.BYTES);
      case SHORT -> page.addNumber(parent.getShort(index), Integer.BYTES);
      case INT -> page.addNumber(parent.getInt(index), Integer.BYTES);
      case LONG -> page.addNumber(parent.getLong(index), Long.BYTES);
      case FLOAT -> page.addNumber(Float.floatToIntBits(parent.getFloat(index)), Float.BYTES);
      case DOUBLE -> page.addNumber(Double.doubleToLongBits(parent.getDouble(index)), Double.BYTES);
      case DECIMAL -> addDecimal(parent.getDecimal(index, decimal.precision(), decimal.scale()));
      case TEXT -> addText(parent.getUTF8String(index));
      case BINARY -> addText(UTF8String.fromBytes(parent.getBinary(index)));
    }
  }

  private void addText(UTF8String text) {
    raw.bytes += text.numBytes();
    page.addText(text);
  }

  private void addDecimal(Decimal value) {
    if (physical == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY) {
      page.addWideNumber(
          value.toJavaBigDecimal().unscaledValue(), column.getPrimitiveType().getTypeLength());
    } else {
      page.addNumber(
          value.toUnscaledLong(), physical == PrimitiveTypeName.INT32 ? Integer.BYTES : Long.BYTES);
    }
  }

  @Override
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
    statistics.incrementNumNulls(entries - page.count);
    BitSet used = new BitSet();
    BytesInput values = usingDictionary && page.count > 0 ? byDictionary(used) : null;
    Encoding encoding = values == null ? Encoding.PLAIN : dictionaryEncoding();
    if (values == null) {
      values =
          physical == PrimitiveTypeName.BOOLEAN
              ? bitPacked()
              : BytesInput.from(page.bytes, 0, page.size());
      Bounds.note(statistics, page, IntStream.range(0, page.count).iterator());
    } else {
      Bounds.note(statistics, dictionary.values, used.stream().iterator());
    }
    pages.writePage(
        BytesInput.concat(levels(repetitions), levels(definitions), values),
        entries,
        rows,
        statistics,
        Encoding.RLE,
        Encoding.RLE,
        encoding);
    page.count = 0;
    rows = 0;
    entries = 0;
  }

  /** The page as numbers in the dictionary, or null once that no longer pays. */
  private @Nullable BytesInput byDictionary(BitSet used) {
    int[] ids = new int[page.count];
    for (int value = 0; value < ids.length; value++) {
      ids[value] = dictionary.idOf(page, value);
      used.set(ids[value]);
    }
    RunLengths packed = new RunLengths(Math.max(0, dictionary.values.count - 1));
    for (int id : ids) {
      packed.add(id, 1);
    }
    BytesInput encoded =
        BytesInput.concat(BytesInput.from(new byte[] {(byte) packed.width()}), packed.take());
    long size = dictionary.values.size();
    usingDictionary =
        size <= PAGE_BYTES && (dictionaryUsed > 0 || size + encoded.size() < page.size());
    dictionaryUsed = usingDictionary ? dictionary.values.count : dictionaryUsed;
    return usingDictionary ? encoded : null;
  }

  private static BytesInput levels(RunLengths levels) {
    BytesInput encoded = levels.take();
    return levels.width() == 0
        ? BytesInput.empty()
        : BytesInput.concat(BytesInput.fromInt((int) encoded.size()), encoded);
  }

  private BytesInput bitPacked() {
    byte[] packed = new byte[(page.count + 7) / 8];
    for (int value = 0; value < page.count; value++) {
      packed[value / 8] |= (byte) (page.bytes[value] << (value % 8));
    }
    return BytesInput.from(packed);
  }

  /** The memory that it holds. */
  long bytes() {
    return pages.getMemSize()
        + page.memory()
        + dictionary.memory()
        + repetitions.size()
        + definitions.size();
  }
}
