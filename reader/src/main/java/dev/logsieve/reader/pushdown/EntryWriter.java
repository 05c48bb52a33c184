package dev.logsieve.reader.pushdown;

import dev.logsieve.reader.json.Bytes;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.scan.Cell;
import dev.logsieve.reader.spark.CompactRows;
import java.util.stream.IntStream;

/** Writes the current record as the partial aggregate of a group with only that record. */
final class EntryWriter {
  private static final long MIXER = 0x9e3779b97f4a7c15L;
  private static final long HIGH_HALF = -1L << Integer.SIZE;

  private final Cell[] keys;
  private final Cell[] values;

  /** A bit for each column that counts its values. */
  private final long counts;

  private final int fixedWords;

  EntryWriter(Grouping grouping, Evaluator evaluator) {
    keys = grouping.keys().stream().map(evaluator::cellOf).toArray(Cell[]::new);
    values =
        grouping.totals().stream()
            .map(total -> evaluator.cellOf(total.value()))
            .toArray(Cell[]::new);
    counts =
        IntStream.of(grouping.columns(total -> total.function() == Grouping.Function.COUNT))
            .mapToLong(column -> 1L << column)
            .sum();
    fixedWords = Entries.COLUMNS + keys.length + values.length;
  }

  void write(Entries entries) {
    int entry = entries.size;
    int end = entry + fixedWords;
    entries.reserve(end);
    long nulls = 0;
    long hash = 0;
    for (int column = 0; column < keys.length; column++) {
      Cell key = keys[column];
      long word = 0;
      if (key.isNull()) {
        nulls |= 1L << column;
      } else if (key.kind == Cell.Kind.TEXT) {
        Slice text = key.text();
        word = CompactRows.textWord(end - entry - Entries.FLAGS, text.length());
        hash = writeText(text, entries, end, hash);
        end += (text.length() + Long.BYTES - 1) / Long.BYTES;
      } else if (key.kind == Cell.Kind.DOUBLE) {
        // As in Spark, -0.0 is in the group of 0.0.
        word = Double.doubleToLongBits(Double.longBitsToDouble(key.bits()) + 0.0);
      } else {
        word = key.bits();
      }
      entries.words[entry + Entries.COLUMNS + column] = word;
      hash = mix(hash, word);
    }
    long[] words = entries.words;
    words[entry] = (((hash ^ nulls) * MIXER) & HIGH_HALF) | (end - entry);
    words[entry + Entries.FLAGS] = nulls | writeTotals(words, entry);
    entries.size = end;
  }

  private static long writeText(Slice text, Entries entries, int start, long earlierHash) {
    int length = text.length();
    entries.reserve(start + length / Long.BYTES + 1);
    long hash = earlierHash;
    for (int offset = 0; offset < length; offset += Long.BYTES) {
      long word = Bytes.head(text.bytes(), text.start() + offset, length - offset);
      entries.words[start + (offset >>> 3)] = word;
      hash = mix(hash, word);
    }
    return hash;
  }

  /**
   * Returns the flags of those that are null. Such a total is 0, so that it can be added like any
   * other.
   */
  private long writeTotals(long[] words, int entry) {
    long nulls = 0;
    for (int total = 0; total < values.length; total++) {
      int column = keys.length + total;
      Cell value = values[total];
      long word = value.isNull() ? 0 : (counts >>> column & 1) != 0 ? 1 : value.bits();
      words[entry + Entries.COLUMNS + column] = word;
      nulls |= value.isNull() ? 1L << column : 0;
    }
    return nulls & ~counts;
  }

  private static long mix(long hash, long word) {
    return Long.rotateLeft((hash ^ word) * MIXER, 29);
  }
}
