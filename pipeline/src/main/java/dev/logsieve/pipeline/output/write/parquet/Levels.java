package dev.logsieve.pipeline.output.write.parquet;

import java.util.Arrays;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;

/**
 * The repetition and definition levels of one page. They are kept as runs and encoded only with the
 * page, so that a row of a wide schema touches little memory in each column.
 */
final class Levels {
  /** Each run that has ended, in one number: from the top, its length and its two levels. */
  private int[] runs = new int[4];

  private final int greatestRepetition;
  private final int greatestDefinition;
  private final int definitionBits;
  private final int levelBits;
  private int size;
  private int levels;
  private int length;

  Levels(ColumnDescriptor column) {
    this.greatestRepetition = column.getMaxRepetitionLevel();
    this.greatestDefinition = column.getMaxDefinitionLevel();
    this.definitionBits = BytesUtils.getWidthFromMaxInt(greatestDefinition);
    this.levelBits = definitionBits + BytesUtils.getWidthFromMaxInt(greatestRepetition);
  }

  void add(int repetition, int definition, int count) {
    int both = repetition << definitionBits | definition;
    if (both != levels) {
      endRun();
      levels = both;
    }
    length += count;
  }

  private void endRun() {
    int longest = Integer.MAX_VALUE >>> levelBits;
    for (; length > longest; length -= longest) {
      append(longest);
    }
    append(length);
    length = 0;
  }

  private void append(int count) {
    if (size == runs.length) {
      runs = Arrays.copyOf(runs, 2 * size);
    }
    runs[size++] = count << levelBits | levels;
  }

  long memory() {
    return (long) Integer.BYTES * runs.length;
  }

  /** Encodes both kinds of level for the start of a page, and then forgets them. */
  BytesInput take() {
    endRun();
    BytesInput both =
        BytesInput.concat(
            encode(definitionBits, greatestRepetition), encode(0, greatestDefinition));
    size = 0;
    return both;
  }

  private BytesInput encode(int shift, int greatest) {
    if (greatest == 0) {
      return BytesInput.empty();
    }
    RunLengths encoder = new RunLengths(greatest);
    int mask = (1 << encoder.width()) - 1;
    for (int run = 0; run < size; run++) {
      encoder.add(runs[run] >>> shift & mask, runs[run] >>> levelBits);
    }
    BytesInput encoded = encoder.finish();
    return BytesInput.concat(BytesInput.fromInt((int) encoded.size()), encoded);
  }
}
