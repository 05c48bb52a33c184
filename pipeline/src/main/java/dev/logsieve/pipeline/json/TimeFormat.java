package dev.logsieve.pipeline.json;

import java.io.Serializable;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How a run reads times.
 *
 * @param zone the zone of a time that names none, and of every time bucket
 * @param pattern a {@link DateTimeFormatter} pattern that replaces the built-in forms
 */
public record TimeFormat(ZoneId zone, @Nullable String pattern) implements Serializable {
  public static final TimeFormat UTC = new TimeFormat(ZoneOffset.UTC, null);

  /** A parser for one thread. */
  public Timestamps parser() {
    return new Timestamps(zone.normalized(), pattern == null ? null : formatter(pattern));
  }

  /** Refuses a pattern that is invalid, or whose text does not determine a time. */
  public static String checkPattern(String pattern) {
    String sample =
        formatter(pattern).format(Instant.ofEpochSecond(1_798_731_906).atZone(UTC.zone));
    try {
      new TimeFormat(UTC.zone, pattern).parser().parseMicros(Slice.of(sample));
    } catch (Rejection rejection) {
      throw new IllegalArgumentException(
          "'" + sample + "' would not be a whole date and time; write, say, yyyy-MM-dd HH:mm:ss",
          rejection);
    }
    return pattern;
  }

  private static DateTimeFormatter formatter(String pattern) {
    // Strict resolving refuses 30 February, and needs an era beside yyyy.
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .appendPattern(pattern)
        .parseDefaulting(ChronoField.ERA, 1)
        .toFormatter(Locale.ENGLISH)
        .withResolverStyle(ResolverStyle.STRICT);
  }
}
