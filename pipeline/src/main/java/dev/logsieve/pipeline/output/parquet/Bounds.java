package dev.logsieve.pipeline.output.parquet;

import java.util.Arrays;
import java.util.PrimitiveIterator;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** The least and the greatest of a page's values, by which readers skip it. */
final class Bounds {
  private Bounds() {}

  static void note(Statistics<?> statistics, PlainValues values, PrimitiveIterator.OfInt which) {
    PrimitiveTypeName physical = statistics.type().getPrimitiveTypeName();
    if (physical == PrimitiveTypeName.BINARY) {
      noteTexts(statistics, values, which);
      return;
    }
    while (which.hasNext()) {
      int value = which.nextInt();
      long bits = values.word(value);
      switch (physical) {
        case BOOLEAN -> statistics.updateStats(bits != 0);
        case INT32 -> statistics.updateStats((int) bits);
        case INT64 -> statistics.updateStats(bits);
        case FLOAT -> statistics.updateStats(Float.intBitsToFloat((int) bits));
        case DOUBLE -> statistics.updateStats(Double.longBitsToDouble(bits));
        default -> statistics.updateStats(binary(values, value, 0));
      }
    }
  }

  /** Only two of them become objects. */
  private static void noteTexts(
      Statistics<?> statistics, PlainValues values, PrimitiveIterator.OfInt which) {
    if (!which.hasNext()) {
      return;
    }
    int least = which.nextInt();
    int greatest = least;
    while (which.hasNext()) {
      int value = which.nextInt();
      if (compare(values, value, least) < 0) {
        least = value;
      } else if (compare(values, value, greatest) > 0) {
        greatest = value;
      }
    }
    statistics.updateStats(binary(values, least, Integer.BYTES));
    statistics.updateStats(binary(values, greatest, Integer.BYTES));
  }

  private static int compare(PlainValues values, int one, int other) {
    int[] starts = values.starts;
    return Arrays.compareUnsigned(
        values.bytes,
        starts[one] + Integer.BYTES,
        starts[one + 1],
        values.bytes,
        starts[other] + Integer.BYTES,
        starts[other + 1]);
  }

  private static Binary binary(PlainValues values, int value, int header) {
    return Binary.fromConstantByteArray(
        Arrays.copyOfRange(values.bytes, values.starts[value] + header, values.starts[value + 1]));
  }
}
