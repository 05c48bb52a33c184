package dev.logsieve.reader.json;

import java.io.Serializable;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;

/**
 * How a run reads times.
 *
 * @param zone the zone of a time that names none, and of every time bucket
 * @param requiresZone whether a time that names no zone is an error instead
 * @param pattern a {@link DateTimeFormatter} pattern that replaces the built-in forms
 * @param zoneOption the name by which the user sets the zone, for messages
 * @param patternOption the same for the pattern
 * @param takesIsoToo whether an ISO time is read although it does not fit the pattern
 */
public record TimeFormat(
    ZoneId zone,
    boolean requiresZone,
    @Nullable String pattern,
    String zoneOption,
    String patternOption,
    boolean takesIsoToo)
    implements Serializable {

  public static final TimeFormat UTC = new TimeFormat(ZoneOffset.UTC, null);

  public TimeFormat(
      ZoneId zone,
      boolean requiresZone,
      @Nullable String pattern,
      String zoneOption,
      String patternOption) {
    this(zone, requiresZone, pattern, zoneOption, patternOption, false);
  }

  /** For times that no option of the user's applies to. */
  public TimeFormat(ZoneId zone, @Nullable String pattern) {
    this(zone, false, pattern, "the time zone", "a timestamp format");
  }

  /** Thrown for a time that names no zone, if the format requires one. It is not a bad line. */
  public static final class MissingZone extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  public TimeFormat requiringZone() {
    return new TimeFormat(zone, true, pattern, zoneOption, patternOption);
  }

  public TimeFormat takingIsoToo() {
    return new TimeFormat(zone, requiresZone, pattern, zoneOption, patternOption, true);
  }

  public TimeFormat withoutPattern() {
    return new TimeFormat(zone, requiresZone, null, zoneOption, patternOption);
  }

  /** Is called for each time that names no zone. */
  void checkZoneIsOptional() {
    if (requiresZone) {
      throw new MissingZone();
    }
  }

  /** A parser for one thread. */
  public Timestamps parser() {
    return new Timestamps(this, pattern == null ? null : new TimePattern(pattern, this));
  }

  /** Refuses a pattern that is invalid, or whose text does not determine a time. */
  public static String checkPattern(String pattern) {
    String sample =
        TimePattern.formatter(pattern)
            .format(Instant.ofEpochSecond(1_798_731_906).atZone(UTC.zone));
    try {
      new TimeFormat(UTC.zone, pattern).parser().parseMicros(Slice.of(sample));
    } catch (Rejection rejection) {
      throw new IllegalArgumentException(
          "'" + sample + "' would not be a whole date and time; write, say, yyyy-MM-dd HH:mm:ss",
          rejection);
    }
    return pattern;
  }
}
