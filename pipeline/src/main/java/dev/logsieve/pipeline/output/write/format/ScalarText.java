package dev.logsieve.pipeline.output.write.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.json.TextBuffer;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Locale;
import org.apache.commons.lang3.EnumUtils;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;

/**
 * Spells the numbers, booleans, dates or times of one column. None of them needs an escape in csv
 * or JSON.
 */
final class ScalarText {
  private static final long MILLION = 1_000_000;
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;

  private enum Kind {
    BOOLEAN,
    INTEGER,
    LONG,
    FLOAT,
    DOUBLE,
    DECIMAL,
    DATE,
    TIMESTAMP
  }

  private final Kind kind;
  private final DecimalType decimal;
  private final boolean isJson;
  private final byte[] digits = new byte[24];
  private final byte[] timeOfDay = "T00:00:00.000000Z".getBytes(UTF_8);
  private long lastDay = Long.MIN_VALUE;
  private Slice lastDate = new Slice();

  ScalarText(DataType type, boolean isJson) {
    this.decimal = type instanceof DecimalType exact ? exact : DataTypes.createDecimalType();
    this.kind =
        type instanceof DecimalType
            ? Kind.DECIMAL
            : Kind.valueOf(type.typeName().toUpperCase(Locale.ROOT));
    this.isJson = isJson;
  }

  static boolean canWrite(DataType type) {
    return type instanceof DecimalType
        || EnumUtils.isValidEnumIgnoreCase(Kind.class, type.typeName());
  }

  /** The value is not null. */
  void append(SpecializedGetters parent, int index, TextBuffer text) {
    switch (kind) {
      case BOOLEAN -> text.appendAscii(String.valueOf(parent.getBoolean(index)));
      case INTEGER ->
          text.append(digits, 0, NumberOutput.outputInt(parent.getInt(index), digits, 0));
      case LONG ->
          text.append(digits, 0, NumberOutput.outputLong(parent.getLong(index), digits, 0));
      case FLOAT ->
          appendFloating(
              Float.toString(parent.getFloat(index)), Float.isFinite(parent.getFloat(index)), text);
      case DOUBLE -> appendDouble(parent.getDouble(index), text);
      case DECIMAL -> {
        BigDecimal value =
            parent.getDecimal(index, decimal.precision(), decimal.scale()).toJavaBigDecimal();
        text.appendAscii(isJson ? value.toString() : value.toPlainString());
      }
      case DATE, TIMESTAMP -> {
        appendQuote(text);
        if (kind == Kind.DATE) {
          appendDate(parent.getInt(index), text);
        } else {
          appendTime(parent.getLong(index), text);
        }
        appendQuote(text);
      }
    }
  }

  /**
   * Most numbers in logs have a few decimals, and those are spelt as a whole number of millionths.
   * No two decimals of up to 15 digits are the same double, so that is the shortest spelling.
   */
  private void appendDouble(double value, TextBuffer text) {
    long millionths = Math.round(value * MILLION);
    // Outside this range Java writes a sign or an exponent.
    if (!(value >= 1e-3 && value < 1e7) || (double) millionths / MILLION != value) {
      appendFloating(NumberOutput.toString(value, true), Double.isFinite(value), text);
      return;
    }
    int point = NumberOutput.outputInt((int) (millionths / MILLION), digits, 0);
    // The leading 1 keeps the fraction's zeros, and its place goes to the point.
    int end = NumberOutput.outputInt((int) (MILLION + millionths % MILLION), digits, point);
    digits[point] = '.';
    while (end > point + 2 && digits[end - 1] == '0') {
      end--;
    }
    text.append(digits, 0, end);
  }

  /** JSON has no number for NaN or infinity. */
  private void appendFloating(String number, boolean isFinite, TextBuffer text) {
    text.appendAscii(isFinite || !isJson ? number : '"' + number + '"');
  }

  private void appendQuote(TextBuffer text) {
    if (isJson) {
      text.append('"');
    }
  }

  private void appendDate(long day, TextBuffer text) {
    if (day != lastDay) {
      lastDay = day;
      lastDate = Slice.of(LocalDate.ofEpochDay(day).toString());
    }
    text.append(lastDate);
  }

  private void appendTime(long micros, TextBuffer text) {
    appendDate(Math.floorDiv(micros, MICROS_PER_DAY), text);
    long ofDay = Math.floorMod(micros, MICROS_PER_DAY);
    int second = (int) (ofDay / MICROS_PER_SECOND);
    int fraction = (int) (ofDay % MICROS_PER_SECOND);
    setTwoDigits(1, second / 3600);
    setTwoDigits(4, second / 60 % 60);
    setTwoDigits(7, second % 60);
    setTwoDigits(10, fraction / 10_000);
    setTwoDigits(12, fraction / 100 % 100);
    setTwoDigits(14, fraction % 100);
    text.append(timeOfDay, 0, timeOfDay.length);
  }

  private void setTwoDigits(int position, int value) {
    timeOfDay[position] = (byte) ('0' + value / 10);
    timeOfDay[position + 1] = (byte) ('0' + value % 10);
  }
}
