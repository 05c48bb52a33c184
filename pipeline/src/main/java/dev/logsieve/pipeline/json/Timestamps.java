package dev.logsieve.pipeline.json;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses dates and times from bytes: ISO 8601, the Common Log Format, and epochs of any unit. */
public final class Timestamps {
  private static final long MICROS = 1_000_000;
  private static final long START_OF_1990 = 631_152_000;
  private static final long END_OF_2100 = 4_133_980_800L;
  private static final List<String> MONTHS =
      List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");

  private final ZoneId zone;
  private final @Nullable DateTimeFormatter pattern;

  // Neighbouring lines nearly always share their minute: the 16 bytes of 2026-12-31T10:00.
  private long lastHead;
  private long lastTail;
  private long lastMinute;

  Timestamps(ZoneId zone, @Nullable DateTimeFormatter pattern) {
    this.zone = zone;
    this.pattern = pattern;
  }

  /** Days since 1970 of a date written as 2026-12-31. */
  public int parseDays(Slice text) throws Rejection {
    if (text.length() != 10 || !startsWithIsoDate(text)) {
      throw Rejection.wrongType("is not a date like 2026-12-31");
    }
    return isoDay(text.bytes(), text.start());
  }

  /** Microseconds since 1970. Finer digits are dropped. */
  public long parseMicros(Slice text) throws Rejection {
    if (pattern != null) {
      return byPattern(text, pattern);
    }
    byte[] bytes = text.bytes();
    int start = text.start();
    if (startsWithIsoDate(text)) {
      return text.length() == 10
          ? inDefaultZone(isoDay(bytes, start) * 86_400L) * MICROS
          : afterMinute(isoMinute(text), text, start + 16);
    }
    if (text.length() >= 17 && bytes[start + 2] == '/' && bytes[start + 6] == '/') {
      return commonLogFormat(text);
    }
    return epoch(text);
  }

  private static boolean startsWithIsoDate(Slice text) {
    byte[] bytes = text.bytes();
    return text.length() >= 10 && bytes[text.start() + 4] == '-' && bytes[text.start() + 7] == '-';
  }

  private long isoMinute(Slice text) throws Rejection {
    if (text.length() < 16) {
      throw unreadable();
    }
    byte[] bytes = text.bytes();
    int start = text.start();
    long head = Bytes.word(bytes, start);
    long tail = Bytes.word(bytes, start + 8);
    if (head != lastHead || tail != lastTail) {
      if (bytes[start + 10] != ' ' && (bytes[start + 10] | 0x20) != 't') {
        throw unreadable();
      }
      lastMinute = minute(isoDay(bytes, start), bytes, start + 11);
      lastHead = head;
      lastTail = tail;
    }
    return lastMinute;
  }

  private static int isoDay(byte[] bytes, int start) throws Rejection {
    return day(year(bytes, start), twoDigits(bytes, start + 5), twoDigits(bytes, start + 8));
  }

  private long commonLogFormat(Slice text) throws Rejection {
    byte[] bytes = text.bytes();
    int start = text.start();
    for (int month = 0; month < MONTHS.size() && bytes[start + 11] == ':'; month++) {
      if (text.hasAt(start + 3, MONTHS.get(month))) {
        int day = day(year(bytes, start + 7), month + 1, twoDigits(bytes, start));
        return afterMinute(minute(day, bytes, start + 12), text, start + 17);
      }
    }
    throw unreadable();
  }

  private static int day(int year, int month, int dayOfMonth) throws Rejection {
    if (month < 1 || month > 12 || !YearMonth.of(year, month).isValidDay(dayOfMonth)) {
      throw Rejection.wrongType("is an impossible date");
    }
    return (int) LocalDate.of(year, month, dayOfMonth).toEpochDay();
  }

  /** Reads HH:mm, and gives the local seconds since 1970. */
  private static long minute(int day, byte[] bytes, int start) throws Rejection {
    if (bytes[start + 2] != ':') {
      throw unreadable();
    }
    return day * 86_400L + below(24, bytes, start) * 3600L + below(60, bytes, start + 3) * 60L;
  }

  private static int below(int limit, byte[] bytes, int position) throws Rejection {
    int value = twoDigits(bytes, position);
    if (value >= limit) {
      throw Rejection.wrongType("is an impossible time");
    }
    return value;
  }

  /** Reads [:ss[.fraction]] and the zone from {@code start} to the end of the text. */
  private long afterMinute(long minute, Slice text, int start) throws Rejection {
    byte[] bytes = text.bytes();
    int end = text.end();
    int second = 0;
    int micros = 0;
    int position = start;
    if (end - position >= 3 && bytes[position] == ':') {
      second = below(60, bytes, position + 1);
      position += 3;
      if (end - position >= 2
          && (bytes[position] == '.' || bytes[position] == ',')
          && isDigit(bytes[position + 1])) {
        int unit = 100_000;
        for (position++; position < end && isDigit(bytes[position]); position++) {
          micros += (bytes[position] - '0') * unit;
          unit /= 10;
        }
      }
    }
    long local = minute + second;
    return (position == end ? inDefaultZone(local) : local - offset(text, position)) * MICROS
        + micros;
  }

  private static int offset(Slice text, int start) throws Rejection {
    byte[] bytes = text.bytes();
    int position = bytes[start] == ' ' ? start + 1 : start;
    int length = text.end() - position;
    if ((length == 1 && (bytes[position] | 0x20) == 'z')
        || (length == 3 && text.hasAt(position, "utc"))) {
      return 0;
    }
    boolean shaped = length == 3 || length == 5 || (length == 6 && bytes[position + 3] == ':');
    if (!shaped || (bytes[position] != '+' && bytes[position] != '-')) {
      throw unreadable();
    }
    int minutes = length == 3 ? 0 : twoDigits(bytes, text.end() - 2);
    int seconds = twoDigits(bytes, position + 1) * 3600 + minutes * 60;
    if (minutes > 59 || seconds > 18 * 3600) {
      throw Rejection.wrongType("has an impossible zone offset");
    }
    return bytes[position] == '-' ? -seconds : seconds;
  }

  private long inDefaultZone(long localSeconds) {
    return zone instanceof ZoneOffset fixed
        ? localSeconds - fixed.getTotalSeconds()
        : LocalDateTime.ofEpochSecond(localSeconds, 0, ZoneOffset.UTC).atZone(zone).toEpochSecond();
  }

  /** The ranges of the four units do not overlap, so at most one fits. */
  private static long epoch(Slice text) throws Rejection {
    byte[] bytes = text.bytes();
    int point = text.start();
    long whole = 0;
    while (point < text.end() && isDigit(bytes[point]) && whole < END_OF_2100 * 100_000_000) {
      whole = whole * 10 + (bytes[point++] - '0');
    }
    long millionths = 0;
    int position = point;
    if (position < text.end() && bytes[position] == '.') {
      long unit = 100_000;
      for (position++; position < text.end() && isDigit(bytes[position]); position++) {
        millionths += (bytes[position] - '0') * unit;
        unit /= 10;
      }
    }
    if (position < text.end()) {
      return epoch(withoutExponent(text));
    }
    for (long perSecond = 1; perSecond <= 1_000_000_000; perSecond *= 1000) {
      if (whole >= START_OF_1990 * perSecond && whole < END_OF_2100 * perSecond) {
        return perSecond > MICROS
            ? whole / 1000
            : whole * (MICROS / perSecond) + millionths / perSecond;
      }
    }
    throw outsideEpochs();
  }

  private static Slice withoutExponent(Slice text) throws Rejection {
    BigDecimal number;
    try {
      number = Numbers.parseExact(text);
    } catch (Rejection notANumber) {
      throw unreadable();
    }
    if (number.compareTo(BigDecimal.valueOf(START_OF_1990)) < 0
        || number.compareTo(BigDecimal.valueOf(END_OF_2100 * 1_000_000_000)) >= 0) {
      throw outsideEpochs();
    }
    return Slice.of(number.toPlainString());
  }

  private long byPattern(Slice text, DateTimeFormatter formatter) throws Rejection {
    try {
      TemporalAccessor parsed = formatter.parse(text.toString());
      boolean timed =
          parsed.isSupported(ChronoField.HOUR_OF_AMPM)
              || parsed.isSupported(ChronoField.MINUTE_OF_HOUR);
      LocalTime time = timed ? LocalTime.from(parsed) : LocalTime.MIDNIGHT;
      ZoneId named = parsed.query(TemporalQueries.zone());
      Instant instant =
          parsed.isSupported(ChronoField.INSTANT_SECONDS)
              ? Instant.from(parsed)
              : LocalDate.from(parsed)
                  .atTime(time)
                  .atZone(named == null ? zone : named)
                  .toInstant();
      return Math.multiplyExact(instant.getEpochSecond(), MICROS)
          + instant.get(ChronoField.MICRO_OF_SECOND);
    } catch (DateTimeException | ArithmeticException mismatch) {
      throw Rejection.wrongType("does not fit input.timestamp-format");
    }
  }

  private static int year(byte[] bytes, int position) throws Rejection {
    return twoDigits(bytes, position) * 100 + twoDigits(bytes, position + 2);
  }

  private static int twoDigits(byte[] bytes, int position) throws Rejection {
    if (!isDigit(bytes[position]) || !isDigit(bytes[position + 1])) {
      throw unreadable();
    }
    return (bytes[position] - '0') * 10 + (bytes[position + 1] - '0');
  }

  private static boolean isDigit(byte value) {
    return value >= '0' && value <= '9';
  }

  private static Rejection outsideEpochs() {
    return Rejection.wrongType("is not an epoch time from 1990 to 2100");
  }

  private static Rejection unreadable() {
    return Rejection.wrongType("is in no known form; input.timestamp-format can describe it");
  }
}
