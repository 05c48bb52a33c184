package dev.logsieve.pipeline.spark;

import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/** Spark's XXH64, which hashes a slice of an array or a UTF8String where it lies. */
public final class Hashes {
  private Hashes() {}

  public static long of(byte[] bytes, int start, int length) {
    return XXH64.hashUnsafeBytes(bytes, Platform.BYTE_ARRAY_OFFSET + (long) start, length, 0);
  }

  public static long of(UTF8String text) {
    return XXH64.hashUnsafeBytes(text.getBaseObject(), text.getBaseOffset(), text.numBytes(), 0);
  }

  public static long of(long value) {
    return XXH64.hashLong(value, 0);
  }
}
