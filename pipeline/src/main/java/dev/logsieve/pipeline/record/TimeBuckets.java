package dev.logsieve.pipeline.record;

import dev.logsieve.pipeline.expression.Term;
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
  private Object lastBucket = 0;

  TimeBuckets(Term.Kind kind, ZoneId zone) {
    this.kind = kind;
    this.zone = zone.normalized();
  }

  /** Takes a TIMESTAMP's microseconds or a DATE's days, and gives one or the other. */
  Object of(Object value) {
    if (value instanceof Integer days) {
      return kind == Term.Kind.DAY ? days : firstOfMonth(LocalDate.ofEpochDay(days));
    }
    long second = Math.floorDiv((Long) value, MICROS);
    if (second != lastSecond) {
      lastSecond = second;
      lastBucket = zone instanceof ZoneOffset fixed ? atOffset(second, fixed) : inRegion(second);
    }
    return lastBucket;
  }

  private Object atOffset(long second, ZoneOffset offset) {
    long local = second + offset.getTotalSeconds();
    return switch (kind) {
      case MINUTE -> (second - Math.floorMod(local, 60)) * MICROS;
      case HOUR -> (second - Math.floorMod(local, 3600)) * MICROS;
      case DAY -> (int) Math.floorDiv(local, 86_400);
      default -> firstOfMonth(LocalDate.ofEpochDay(Math.floorDiv(local, 86_400)));
    };
  }

  private Object inRegion(long second) {
    ZonedDateTime time = Instant.ofEpochSecond(second).atZone(zone);
    return switch (kind) {
      case MINUTE -> time.truncatedTo(ChronoUnit.MINUTES).toEpochSecond() * MICROS;
      case HOUR -> time.truncatedTo(ChronoUnit.HOURS).toEpochSecond() * MICROS;
      case DAY -> (int) time.toLocalDate().toEpochDay();
      default -> firstOfMonth(time.toLocalDate());
    };
  }

  private static Integer firstOfMonth(LocalDate date) {
    return (int) date.withDayOfMonth(1).toEpochDay();
  }
}
