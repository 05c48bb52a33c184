package dev.logsieve.reader.pushdown;

import dev.logsieve.reader.spark.CompactRows;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * Partial aggregates end to end in one array, with no object for any of them. Each entry is a
 * header, and then a row in Spark's compact form, so Spark reads it where it lies.
 *
 * <pre>
 * header   the hash of the keys in the high half, and the entry's length in words in the low
 * flags    a bit for each column that is null
 * columns  a word for each key, and then for each total. For text, it says where the text is.
 * text     that of each key, filled up to a whole word with zeros
 * </pre>
 */
final class Entries {
  static final int FLAGS = 1;
  static final int COLUMNS = 2;

  long[] words = new long[32];
  int size;

  int hash(int entry) {
    return (int) (words[entry] >>> Integer.SIZE);
  }

  int length(int entry) {
    return (int) words[entry];
  }

  /** Copies some entries into a block, in which they travel through Spark. */
  byte[] toBlock(int start, int end) {
    ByteBuffer block =
        ByteBuffer.allocate(Long.BYTES * (end - start)).order(ByteOrder.LITTLE_ENDIAN);
    block.asLongBuffer().put(words, start, end - start);
    return block.array();
  }

  /** Adds the entries of a block. */
  void addBlock(byte[] block) {
    int position = size;
    size = Math.addExact(size, block.length / Long.BYTES);
    reserve(size);
    ByteBuffer.wrap(block)
        .order(ByteOrder.LITTLE_ENDIAN)
        .asLongBuffer()
        .get(words, position, size - position);
  }

  /** Makes room up to this position. */
  void reserve(int end) {
    if (end > words.length) {
      words = Arrays.copyOf(words, Math.max(end, Math.addExact(words.length, words.length / 2)));
    }
  }

  /** Adds a copy of another's entry, and returns its position. */
  int add(Entries source, int entry) {
    int position = size;
    size = Math.addExact(size, source.length(entry));
    reserve(size);
    System.arraycopy(source.words, entry, words, position, size - position);
    return position;
  }

  /** Each row holds until the entries change. */
  void forEachRow(int columns, Consumer<InternalRow> rows) {
    for (int entry = 0; entry < size; entry += length(entry)) {
      rows.accept(row(columns, entry));
    }
  }

  InternalRow row(int columns, int entry) {
    return CompactRows.view(columns, words, entry + FLAGS, length(entry) - FLAGS);
  }
}
