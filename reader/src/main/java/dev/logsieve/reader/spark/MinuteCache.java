package dev.logsieve.reader.spark;

import java.time.ZoneOffset;

/**
 * Remembers a function's value for the minutes that it has lately seen, since working with a time
 * zone is slow.
 */
public final class MinuteCache {
  private static final long MICROS_PER_MINUTE = 60_000_000;
  private static final int SIZE = 2048;

  /** The start of 1973. Until 1972, some zones differed from UTC by a part of a minute. */
  private static final long FIRST_WHOLE_MINUTE = 1096 * 24 * 60;

  private final TimeFunction function;
  private final long[] minutes = new long[SIZE];
  private final long[] values = new long[SIZE];

  /** A session's zone may also be a fixed offset, with seconds. */
  private final boolean hasWholeMinutes;

  public MinuteCache(TimeFunction function) {
    this.function = function;
    this.hasWholeMinutes =
        !(function.zone().normalized() instanceof ZoneOffset fixed)
            || fixed.getTotalSeconds() % 60 == 0;
  }

  public long apply(long micros) {
    long minute = micros / MICROS_PER_MINUTE;
    if (minute < FIRST_WHOLE_MINUTE || !hasWholeMinutes) {
      return function.apply(micros);
    }
    int slot = (int) minute & (SIZE - 1);
    if (minutes[slot] != minute) {
      minutes[slot] = minute;
      values[slot] = function.apply(micros);
    }
    return values[slot];
  }
}
