package dev.logsieve.reader.json;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.TextStyle;
import java.time.zone.ZoneRules;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.TimeZone;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What the name after a time means. BST and IST each name several zones, so an abbreviation is
 * known only if it is UTC, GMT or one of the run's own zone. Each stands for one offset, also in
 * the hour that comes twice.
 */
final class ZoneNames {
  private static final Duration HALF_A_YEAR = Duration.ofDays(183);

  private final ZoneId zone;
  private final String option;

  // Looking a name up takes far longer than reading a line.
  private String lastName = "";
  private long lastMinute;
  private int lastOffset;

  ZoneNames(TimeFormat format) {
    this.zone = format.zone().normalized();
    this.option = format.zoneOption();
  }

  static boolean isUniversal(String name) {
    return name.matches("(?i)UTC?|GMT|Z");
  }

  /** The offset in seconds that an abbreviation means, at a local time in seconds since 1970. */
  int offset(String abbreviation, long local) throws Rejection {
    if (!abbreviation.equals(lastName) || local / 60 != lastMinute) {
      OptionalInt found =
          isUniversal(abbreviation) ? OptionalInt.of(0) : offset(zone, abbreviation, local);
      lastOffset = found.orElseThrow(() -> unknown(abbreviation));
      lastName = abbreviation;
      lastMinute = local / 60;
    }
    return lastOffset;
  }

  /** Empty unless the name is one of the zone's, short or long. */
  static OptionalInt offset(ZoneId zone, String name, long local) {
    ZoneRules rules = zone.getRules();
    ZonedDateTime time = LocalDateTime.ofEpochSecond(local, 0, ZoneOffset.UTC).atZone(zone);
    Instant instant = time.toInstant();
    int standard = rules.getStandardOffset(instant).getTotalSeconds();
    if (isNamed(zone, false, name)) {
      return OptionalInt.of(standard);
    }
    if (isNamed(zone, true, name)) {
      return Stream.of(
              instant,
              instant.plus(HALF_A_YEAR),
              instant.plus(HALF_A_YEAR.dividedBy(2)),
              instant.minus(HALF_A_YEAR.dividedBy(2)))
          .filter(rules::isDaylightSavings)
          .mapToInt(summer -> standard + (int) rules.getDaylightSavings(summer).toSeconds())
          .findFirst();
    }
    return zone.getDisplayName(TextStyle.SHORT, Locale.US).equalsIgnoreCase(name)
        ? OptionalInt.of(time.getOffset().getTotalSeconds())
        : OptionalInt.empty();
  }

  private static boolean isNamed(ZoneId zone, boolean daylight, String name) {
    TimeZone names = TimeZone.getTimeZone(zone);
    return IntStream.of(TimeZone.SHORT, TimeZone.LONG)
        .anyMatch(style -> names.getDisplayName(daylight, style, Locale.US).equalsIgnoreCase(name));
  }

  private Rejection unknown(String abbreviation) {
    String own = zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId();
    return new Rejection(
        RejectReason.WRONG_TYPE,
        Rejection.Fault.UNKNOWN_ZONE,
        "is in "
            + abbreviation
            + ", which is not a name of "
            + own
            + "; set "
            + option
            + " to the zone that is meant");
  }
}
