package dev.logsieve.pipeline.expression;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;

/** Finds the minute, hour, day or month that a time falls in. One serves one thread. */
final class TimeBuckets {
  private static final long MICROS = 1_000_000;

  private final Term.Kind kind;
  private final ZoneId zone;
  private long lastSecond = Long.MIN_VALUE;
  private long lastBucket;

  TimeBuckets(Term.Kind kind, ZoneId zone) {
    this.kind = kind;
    this.zone = zone.normalized();
  }

  /** The day or month of a DATE, in days. */
  int ofDays(int days) {
    return kind == Term.Kind.DAY
        ? days
        : (int) LocalDate.ofEpochDay(days).withDayOfMonth(1).toEpochDay();
  }

  /** The minute or hour of a TIMESTAMP in microseconds, or its day or month in days. */
  long ofMicros(long micros) {
    long second = Math.floorDiv(micros, MICROS);
    if (second != lastSecond) {
      lastSecond = second;
      lastBucket = zone instanceof ZoneOffset fixed ? atOffset(second, fixed) : inRegion(second);
    }
    return lastBucket;
  }

  private long atOffset(long second, ZoneOffset offset) {
    long local = second + offset.getTotalSeconds();
    return switch (kind) {
      case MINUTE -> (second - Math.floorMod(local, 60)) * MICROS;
      case HOUR -> (second - Math.floorMod(local, 3600)) * MICROS;
      default -> ofDays((int) Math.floorDiv(local, 86_400));
    };
  }

  private long inRegion(long second) {
    ZonedDateTime time = Instant.ofEpochSecond(second).atZone(zone);
    return switch (kind) {
      case MINUTE -> time.truncatedTo(ChronoUnit.MINUTES).toEpochSecond() * MICROS;
      case HOUR -> time.truncatedTo(ChronoUnit.HOURS).toEpochSecond() * MICROS;
      default -> ofDays((int) time.toLocalDate().toEpochDay());
    };
  }
}
