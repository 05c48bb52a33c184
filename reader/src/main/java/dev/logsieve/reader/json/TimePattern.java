package dev.logsieve.reader.json;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses times by the user's pattern. The JDK would guess which zone an abbreviation means. */
final class TimePattern {
  /** All before a pattern's first letter for a zone's name, and those letters. */
  private static final Pattern ZONE_LETTERS = Pattern.compile("((?:[^'zv]|'[^']*')*+)(z+|v+)");

  private static final Pattern ABBREVIATION = Pattern.compile("[A-Za-z]{2,6}+(?![\\w/])");

  private final TimeFormat format;
  private final ZoneNames names;
  private final DateTimeFormatter whole;
  private final @Nullable DateTimeFormatter beforeName;
  private final @Nullable DateTimeFormatter longName;

  TimePattern(String pattern, TimeFormat format) {
    this.format = format;
    this.names = new ZoneNames(format);
    this.whole = formatter(pattern);
    Matcher letters = ZONE_LETTERS.matcher(pattern);
    boolean named = letters.lookingAt();
    this.beforeName = named ? formatter(letters.group(1)) : null;
    this.longName = named && letters.group(2).length() == 4 ? formatter(letters.group(2)) : null;
  }

  static DateTimeFormatter formatter(String pattern) {
    // Strict resolving refuses 30 February, and needs an era beside yyyy.
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .appendPattern(pattern)
        .parseDefaulting(ChronoField.ERA, 1)
        .toFormatter(Locale.ENGLISH)
        .withResolverStyle(ResolverStyle.STRICT);
  }

  long parseMicros(String text) throws Rejection {
    try {
      ParsePosition name = new ParsePosition(0);
      if (beforeName == null || beforeName.parseUnresolved(text, name) == null) {
        return micros(whole.parse(text), "");
      }
      int start = name.getIndex();
      if (longName != null) {
        boolean found = longName.parseUnresolved(text, name) != null;
        return micros(whole.parse(text), found ? text.substring(start, name.getIndex()) : "");
      }
      Matcher abbreviation = ABBREVIATION.matcher(text).region(start, text.length());
      return abbreviation.lookingAt() && !ZoneNames.isUniversal(abbreviation.group())
          ? micros(
              whole.parse(text.substring(0, start) + "UTC" + text.substring(abbreviation.end())),
              abbreviation.group())
          : micros(whole.parse(text), "");
    } catch (DateTimeException | ArithmeticException mismatch) {
      throw Rejection.wrongType("does not fit " + format.patternOption());
    }
  }

  /** An offset counts before a zone's name, and a name before the run's zone. */
  private long micros(TemporalAccessor parsed, String name) throws Rejection {
    boolean timed =
        parsed.isSupported(ChronoField.HOUR_OF_AMPM)
            || parsed.isSupported(ChronoField.MINUTE_OF_HOUR);
    LocalDateTime time =
        LocalDate.from(parsed).atTime(timed ? LocalTime.from(parsed) : LocalTime.MIDNIGHT);
    long local = time.toEpochSecond(ZoneOffset.UTC);
    ZoneId region = parsed.query(TemporalQueries.zone());
    if (region == null) {
      format.checkZoneIsOptional();
      region = format.zone();
    }
    int offset = time.atZone(region).getOffset().getTotalSeconds();
    if (parsed.isSupported(ChronoField.OFFSET_SECONDS)) {
      offset = parsed.get(ChronoField.OFFSET_SECONDS);
    } else if (longName != null) {
      offset = ZoneNames.offset(region, name, local).orElse(offset);
    } else if (!name.isEmpty()) {
      offset = names.offset(name, local);
    }
    return Math.multiplyExact(local - offset, 1_000_000L) + time.get(ChronoField.MICRO_OF_SECOND);
  }
}
