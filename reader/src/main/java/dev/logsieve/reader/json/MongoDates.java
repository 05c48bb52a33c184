package dev.logsieve.reader.json;

import java.time.Instant;

/**
 * Reads the dates of MongoDB's extended JSON: {@code {"$date": D}}, where D is ISO 8601, a number,
 * or {@code {"$numberLong": "N"}}. A number is always milliseconds, whatever its size.
 */
public final class MongoDates {
  private static final String DATE = "$date";
  private static final String LONG = "$numberLong";
  private static final long FIRST_MILLISECOND =
      Instant.parse("0000-01-01T00:00:00Z").toEpochMilli();
  private static final long LAST_MILLISECOND =
      Instant.parse("9999-12-31T23:59:59.999Z").toEpochMilli();

  private final Timestamps iso = TimeFormat.UTC.parser();
  private final JsonText text = new JsonText();

  /** Whether a field is the D of such a date, or its N. */
  public static boolean isInsideOne(Field field) {
    return DATE.equals(field.key)
        || (LONG.equals(field.key) && field.parent != null && DATE.equals(field.parent.key));
  }

  /** Microseconds since 1970 of an object that the scanner has checked. */
  public long parseObject(byte[] bytes, int brace) throws Rejection {
    return parseOnlyMember(DATE, bytes, brace);
  }

  /** Parses the value of a {@code $date} member. */
  public long parseInner(byte[] bytes, int start, int end) throws Rejection {
    if (bytes[start] == '{') {
      return parseOnlyMember(LONG, bytes, start);
    }
    Slice value = text.scalar(bytes, start, end);
    if (value.hasAt(value.start() + 4, "-")) {
      return iso.parseMicros(value);
    }
    long millis = Numbers.parseLong(value);
    if (millis < FIRST_MILLISECOND || millis > LAST_MILLISECOND) {
      throw Rejection.wrongType("is not a time from year 0 to 9999");
    }
    return millis * 1000;
  }

  private long parseOnlyMember(String key, byte[] bytes, int brace) throws Rejection {
    Children members = new Children(bytes, brace);
    if (members.next() && members.name(text).equals(key)) {
      int start = members.start();
      int end = members.end();
      if (!members.next()) {
        return parseInner(bytes, start, end);
      }
    }
    throw Rejection.wrongType("is an object, and not MongoDB's {\"$date\": ...}");
  }
}
