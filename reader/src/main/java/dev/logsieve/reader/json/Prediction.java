package dev.logsieve.reader.json;

import org.jspecify.annotations.Nullable;

/** The bytes that led to a member's value last time, such as {@code ,"url":}, and that member. */
final class Prediction {
  static final int MAX_LENGTH = 32;

  /** Null until something is learnt. */
  @Nullable Field field;

  int length;

  private long word0;
  private long word1;
  private long word2;
  private long word3;
  private long mask0;
  private long mask1;
  private long mask2;
  private long mask3;

  boolean matches(byte[] bytes, int position) {
    long difference =
        ((Bytes.word(bytes, position) ^ word0) & mask0)
            | ((Bytes.word(bytes, position + 8) ^ word1) & mask1);
    if (length > 16) {
      difference |=
          ((Bytes.word(bytes, position + 16) ^ word2) & mask2)
              | ((Bytes.word(bytes, position + 24) ^ word3) & mask3);
    }
    return difference == 0;
  }

  void learn(byte[] bytes, int start, int end, Field next) {
    field = next;
    length = end - start;
    word0 = Bytes.word(bytes, start);
    word1 = Bytes.word(bytes, start + 8);
    word2 = Bytes.word(bytes, start + 16);
    word3 = Bytes.word(bytes, start + 24);
    mask0 = mask(length);
    mask1 = mask(length - 8);
    mask2 = mask(length - 16);
    mask3 = mask(length - 24);
  }

  private static long mask(int bytes) {
    return bytes >= 8 ? -1 : (1L << (8 * Math.max(0, bytes))) - 1;
  }
}
