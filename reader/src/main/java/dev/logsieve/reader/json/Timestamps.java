package dev.logsieve.reader.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses dates and times from bytes: ISO 8601, the forms of web logs, HTTP and Go, and epochs. */
public final class Timestamps {
  /** What {@link #usualMicros} returns for a value that it does not read. */
  public static final long UNUSUAL = Long.MIN_VALUE;

  private static final long MICROS = 1_000_000;
  private static final int[] MICROS_PER_DIGIT = {1_000_000, 100_000, 10_000, 1000, 100, 10, 1};
  private static final long START_OF_1990 = 631_152_000;
  private static final long END_OF_2100 = 4_133_980_800L;
  private static final List<String> MONTHS =
      List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");

  private static final Pattern BASIC_ISO =
      Pattern.compile("(\\d{4})(\\d\\d)(\\d\\d)[Tt](\\d\\d)(\\d\\d)(\\d\\d)(.*)");
  private static final Pattern HTTP_DATE =
      Pattern.compile("(?i)(?:mon|tue|wed|thu|fri|sat|sun), (\\d\\d?) ([a-z]{3}) (\\d{4}) (.*)");

  /** Go adds the zone's name after the offset, and then perhaps its monotonic clock. */
  private static final Pattern AFTER_OFFSET =
      Pattern.compile(" (?:[A-Za-z]{2,6}|[+-]\\d{2,4})(?: m=[+-][\\d.]+)?");

  private static final Pattern ZERO =
      Pattern.compile("0(\\.0+)?|0000-00-00([ T]00:00(:00([.,]0+)?)?(Z| ?\\+00:?00| UTC)?)?");

  private final TimeFormat format;
  private final ZoneId zone;
  private final ZoneNames names;

  private final @Nullable TimePattern pattern;

  // Neighbouring lines nearly always share their minute: the 16 bytes of 2026-12-31T10:00.
  private long lastHead;
  private long lastTail;
  private long lastMinute;

  Timestamps(TimeFormat format, @Nullable TimePattern pattern) {
    this.format = format;
    this.zone = format.zone().normalized();
    this.names = new ZoneNames(format);

    this.pattern = pattern;
  }

  /** Whether the text is how Go, MySQL and others write "no time": 0, or a date of zeros. */
  public static boolean isZero(Slice text) {
    return text.bytes()[text.start()] == '0'
        && (text.length() == 1 || !text.hasAt(text.start() + 2, "/"))
        && ZERO.matcher(text.toString()).matches();
  }

  /** Days since 1970 of a date written as 2026-12-31. */
  public int parseDays(Slice text) throws Rejection {
    if (text.length() != 10 || !startsWithIsoDate(text)) {
      throw Rejection.wrongType("is not a date like 2026-12-31");
    }
    return isoDay(text.bytes(), text.start());
  }

  /** Whether the text begins as a container runtime writes a time: 2026-12-31T. */
  public static boolean isIso(Slice text) {
    return startsWithIsoDate(text) && text.hasAt(text.start() + 10, "t");
  }

  /** Microseconds since 1970. Finer digits are dropped. */
  public long parseMicros(Slice text) throws Rejection {
    if (pattern != null) {
      try {
        return pattern.parseMicros(text.toString());
      } catch (Rejection other) {
        if (!format.takesIsoToo() || !startsWithIsoDate(text)) {
          throw other;
        }
      }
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
    if (text.length() >= 15 && (bytes[start + 8] | 0x20) == 't') {
      return parseMicros(respelt(BASIC_ISO, text, "$1-$2-$3T$4:$5:$6$7"));
    }
    if (text.length() >= 21 && bytes[start + 3] == ',') {
      String padding = bytes[start + 6] == ' ' ? "0" : "";
      return parseMicros(respelt(HTTP_DATE, text, padding + "$1/$2/$3:$4"));
    }
    return epoch(text);
  }

  /**
   * Reads the commonest time in logs: one in UTC, such as {@code "2026-12-31T10:00:07.250Z"}, in
   * the same minute as the last. It returns {@link #UNUSUAL} for any other value, which {@link
   * #parseMicros} must then judge.
   */
  public long usualMicros(byte[] bytes, Field field) {
    int start = field.start + 1;
    int fraction = field.end - start - 22;
    if (!field.isPlain
        || fraction < -1
        || fraction == 0
        || fraction > 9
        || Bytes.word(bytes, start) != lastHead
        || Bytes.word(bytes, start + 8) != lastTail) {
      return UNUSUAL;
    }
    long second = Numbers.eightDigits(Bytes.word(bytes, start + 17), 2);
    int digits = Math.min(6, fraction);
    long micros =
        fraction < 0
            ? 0
            : Numbers.eightDigits(Bytes.word(bytes, start + 20), digits) * MICROS_PER_DIGIT[digits];
    boolean isUsual =
        second >= 0
            && second < 60
            && micros >= 0
            && bytes[start + 16] == ':'
            && bytes[field.end - 2] == 'Z'
            && (fraction < 0 || bytes[start + 19] == '.')
            && (fraction <= 6
                || Numbers.eightDigits(Bytes.word(bytes, start + 26), fraction - 6) >= 0);
    return isUsual ? (lastMinute + second) * MICROS + micros : UNUSUAL;
  }

  /** A rarer form, written as one of the usual ones. */
  private Slice respelt(Pattern form, Slice text, String usual) throws Rejection {
    Matcher parts = form.matcher(text.toString());
    if (!parts.matches()) {
      throw unreadable();
    }
    return Slice.of(parts.replaceFirst(usual));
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

  private int isoDay(byte[] bytes, int start) throws Rejection {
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
  private long minute(int day, byte[] bytes, int start) throws Rejection {
    if (bytes[start + 2] != ':') {
      throw unreadable();
    }
    return day * 86_400L + below(24, bytes, start) * 3600L + below(60, bytes, start + 3) * 60L;
  }

  private int below(int limit, byte[] bytes, int position) throws Rejection {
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
      second = below(61, bytes, position + 1);
      position += 3;
      if (end - position >= 2
          && (bytes[position] == '.' || bytes[position] == ',')
          && isDigit(bytes[position + 1])) {
        int first = ++position;
        for (; position < end && isDigit(bytes[position]); position++) {
          micros = position - first < 6 ? micros * 10 + bytes[position] - '0' : micros;
        }
        micros *= MICROS_PER_DIGIT[Math.min(6, position - first)];
      }
    }
    long local = minute + second;
    long utc = position == end ? inDefaultZone(local) : local - offset(text, position, local);
    return second < 60 ? utc * MICROS + micros : beforeLeapSecond(utc);
  }

  /** A leap second comes only before midnight in UTC, and Spark's times have no place for it. */
  private static long beforeLeapSecond(long utc) throws Rejection {
    if (utc % 86_400 != 0) {
      throw Rejection.wrongType("is an impossible time");
    }
    return utc * MICROS - 1;
  }

  private int offset(Slice text, int start, long local) throws Rejection {
    byte[] bytes = text.bytes();
    int position = bytes[start] == ' ' ? start + 1 : start;
    int length = text.end() - position;
    if ((length == 1 && (bytes[position] | 0x20) == 'z')
        || (length == 3 && text.hasAt(position, "utc"))) {
      return 0;
    }
    if (length == 0 || (bytes[position] != '+' && bytes[position] != '-')) {
      return names.offset(abbreviation(bytes, position, length), local);
    }
    if (length > 6) {
      length = Bytes.find(bytes, position, text.end(), ' ') - position;
      String rest = new Slice().set(bytes, position + length, text.end()).toString();
      if (!AFTER_OFFSET.matcher(rest).matches()) {
        throw unreadable();
      }
    }
    if (length != 3 && length != 5 && (length != 6 || bytes[position + 3] != ':')) {
      throw unreadable();
    }
    int minutes = length == 3 ? 0 : twoDigits(bytes, position + length - 2);
    int seconds = twoDigits(bytes, position + 1) * 3600 + minutes * 60;
    if (minutes > 59 || seconds > 18 * 3600) {
      throw Rejection.wrongType("has an impossible zone offset");
    }
    return bytes[position] == '-' ? -seconds : seconds;
  }

  private String abbreviation(byte[] bytes, int start, int length) throws Rejection {
    boolean letters = length >= 2 && length <= 5;
    for (int position = start; letters && position < start + length; position++) {
      letters = Character.isLetter(bytes[position]);
    }
    if (!letters) {
      throw unreadable();
    }
    return new String(bytes, start, length, UTF_8);
  }

  private long inDefaultZone(long localSeconds) {
    format.checkZoneIsOptional();
    return zone instanceof ZoneOffset fixed
        ? localSeconds - fixed.getTotalSeconds()
        : LocalDateTime.ofEpochSecond(localSeconds, 0, ZoneOffset.UTC).atZone(zone).toEpochSecond();
  }

  /** The ranges of the four units do not overlap, so at most one fits. */
  private long epoch(Slice text) throws Rejection {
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

  private Slice withoutExponent(Slice text) throws Rejection {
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

  private int year(byte[] bytes, int position) throws Rejection {
    return twoDigits(bytes, position) * 100 + twoDigits(bytes, position + 2);
  }

  private int twoDigits(byte[] bytes, int position) throws Rejection {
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

  private Rejection unreadable() {
    return Rejection.wrongType(
        "is in no known form; " + format.patternOption() + " can describe it");
  }
}
