package dev.logsieve.pipeline.output.parquet;

import java.util.Arrays;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;

/**
 * The repetition and definition levels of one page. They are kept as runs and encoded only with the
 * page, so that a row of a wide schema touches little memory in each column.
 */
final class Levels {
  /** For each run that has ended: its repetition level, its definition level and its length. */
  private int[] runs = new int[12];

  private int size;
  private int repetition;
  private int definition;
  private int length;

  void add(int itsRepetition, int itsDefinition, int count) {
    if (itsRepetition != repetition || itsDefinition != definition) {
      endRun();
      repetition = itsRepetition;
      definition = itsDefinition;
    }
    length += count;
  }

  private void endRun() {
    if (size == runs.length) {
      runs = Arrays.copyOf(runs, 2 * size);
    }
    runs[size++] = repetition;
    runs[size++] = definition;
    runs[size++] = length;
    length = 0;
  }

  long memory() {
    return (long) Integer.BYTES * runs.length;
  }

  /** Both kinds, as a page starts with them. It is then empty again. */
  BytesInput take(ColumnDescriptor column) {
    endRun();
    BytesInput both =
        BytesInput.concat(
            encode(0, column.getMaxRepetitionLevel()), encode(1, column.getMaxDefinitionLevel()));
    size = 0;
    return both;
  }

  private BytesInput encode(int which, int greatest) {
    if (greatest == 0) {
      return BytesInput.empty();
    }
    RunLengths encoder = new RunLengths(greatest);
    for (int run = 0; run < size; run += 3) {
      encoder.add(runs[run + which], runs[run + 2]);
    }
    BytesInput encoded = encoder.finish();
    return BytesInput.concat(BytesInput.fromInt((int) encoded.size()), encoded);
  }
}
