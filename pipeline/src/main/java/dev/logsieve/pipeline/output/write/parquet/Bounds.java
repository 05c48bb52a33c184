package dev.logsieve.pipeline.output.write.parquet;

import java.util.Arrays;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** The least and the greatest of a page's values, by which readers skip it. */
final class Bounds {
  private Bounds() {}

  static void note(Statistics<?> statistics, PlainValues values, int[] starts) {
    if (starts.length == 0) {
      return;
    }
    PrimitiveTypeName physical = statistics.type().getPrimitiveTypeName();
    int[] candidates =
        switch (physical) {
          case BINARY -> extremeTexts(values, starts);
          case BOOLEAN, INT32, INT64 -> extremeNumbers(values, starts);
          // The library knows what NaN and the two zeros do to the bounds.
          default -> starts;
        };
    for (int start : candidates) {
      long bits = values.word(start);
      switch (physical) {
        case BOOLEAN -> statistics.updateStats((byte) bits != 0);
        case INT32 -> statistics.updateStats((int) bits);
        case INT64 -> statistics.updateStats(bits);
        case FLOAT -> statistics.updateStats(Float.intBitsToFloat((int) bits));
        case DOUBLE -> statistics.updateStats(Double.longBitsToDouble(bits));
        case BINARY -> statistics.updateStats(binary(values, start, Integer.BYTES));
        default -> statistics.updateStats(binary(values, start, 0));
      }
    }
  }

  private static int[] extremeNumbers(PlainValues values, int[] starts) {
    int[] extremes = {starts[0], starts[0]};
    long least = values.number(starts[0], values.width);
    long greatest = least;
    for (int start : starts) {
      long number = values.number(start, values.width);
      if (number < least) {
        least = number;
        extremes[0] = start;
      } else if (number > greatest) {
        greatest = number;
        extremes[1] = start;
      }
    }
    return extremes;
  }

  private static int[] extremeTexts(PlainValues values, int[] starts) {
    int least = starts[0];
    int greatest = least;
    for (int start : starts) {
      if (isBefore(values, start, least)) {
        least = start;
      } else if (isBefore(values, greatest, start)) {
        greatest = start;
      }
    }
    return new int[] {least, greatest};
  }

  /** In the order of unsigned bytes. */
  private static boolean isBefore(PlainValues values, int one, int other) {
    int shared = Math.min(values.length(one), values.length(other));
    for (int offset = Integer.BYTES; offset < shared; offset += Long.BYTES) {
      long first = values.word(one + offset);
      long second = values.word(other + offset);
      if (first != second
          && offset + Long.numberOfTrailingZeros(first ^ second) / Byte.SIZE < shared) {
        return Long.compareUnsigned(Long.reverseBytes(first), Long.reverseBytes(second)) < 0;
      }
    }
    return values.length(one) < values.length(other);
  }

  private static Binary binary(PlainValues values, int start, int header) {
    return Binary.fromConstantByteArray(
        Arrays.copyOfRange(values.bytes, start + header, start + values.length(start)));
  }
}
