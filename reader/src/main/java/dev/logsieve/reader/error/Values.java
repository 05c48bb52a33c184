package dev.logsieve.reader.error;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parsers for the kinds of value that settings have. Each throws IllegalArgumentException. */
public final class Values {
  private static final Pattern SIZE =
      Pattern.compile("(\\d+(?:\\.\\d+)?) *(?:([kmgt])(i?b|i)?|b)?", Pattern.CASE_INSENSITIVE);

  private static final Pattern DURATION = Pattern.compile("0|(\\d{1,5}) *(ms|[smhdw])");
  private static final Map<String, ChronoUnit> UNITS =
      Map.of(
          "ms",
          ChronoUnit.MILLIS,
          "s",
          ChronoUnit.SECONDS,
          "m",
          ChronoUnit.MINUTES,
          "h",
          ChronoUnit.HOURS,
          "d",
          ChronoUnit.DAYS,
          "w",
          ChronoUnit.WEEKS);

  private Values() {}

  public static <E extends Enum<E>> E choice(String text, Class<E> type) {
    List<E> choices = List.of(type.getEnumConstants());
    return choices.stream()
        .filter(choice -> Messages.label(choice).equalsIgnoreCase(text.strip()))
        .findFirst()
        .orElseThrow(
            () ->
                wrong(
                    text,
                    "one of " + choices.stream().map(Messages::label).collect(joining(", "))));
  }

  public static boolean isOn(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw wrong(text, "true or false (or on or off)");
    };
  }

  public static int whole(String text, int least, int most) {
    long value = text.strip().matches("\\d{1,18}") ? Long.parseLong(text.strip()) : Long.MIN_VALUE;
    if (value < least || value > most) {
      throw wrong(text, "a whole number from " + least + " to " + Messages.number(most));
    }
    return (int) value;
  }

  /** A size as in HOCON: 10g and 10GiB are powers of two, and 10GB is a power of ten. */
  public static long size(String text, long least, long most) {
    Matcher size = SIZE.matcher(text.strip());
    double bytes = -1;
    if (size.matches()) {
      String unit = size.group(2);
      int power = unit == null ? 0 : "kmgt".indexOf(unit.toLowerCase(Locale.ROOT)) + 1;
      int base = "b".equalsIgnoreCase(size.group(3)) ? 1000 : 1024;
      bytes = Double.parseDouble(size.group(1)) * Math.pow(base, power);
    }
    if (bytes < least || bytes > most) {
      throw wrong(
          text,
          "a size from " + Messages.size(least) + " to " + Messages.size(most) + ", such as 64MiB");
    }
    return (long) bytes;
  }

  /** A whole number with a unit, or 0. */
  public static Duration duration(String text) {
    Matcher duration = DURATION.matcher(text.strip());
    if (!duration.matches()) {
      throw wrong(text, "a duration such as 30d; the units are ms, s, m for minutes, h, d and w");
    }
    return duration.group(1) == null
        ? Duration.ZERO
        : requireNonNull(UNITS.get(duration.group(2)))
            .getDuration()
            .multipliedBy(Long.parseLong(duration.group(1)));
  }

  /** A share from 0 to 1, written as 0.05 or 5%. */
  public static double share(String text) {
    if (text.matches("\\d+(\\.\\d+)?%?")) {
      double share = Double.parseDouble(text.replace("%", "")) / (text.endsWith("%") ? 100 : 1);
      if (share <= 1) {
        return share;
      }
    }
    throw wrong(text, "a share from 0% to 100%");
  }

  public static ZoneId zone(String text) {
    try {
      return ZoneId.of(text.strip());
    } catch (DateTimeException unknown) {
      throw wrong(
          text,
          "a time zone" + Messages.suggestion(text, new TreeSet<>(ZoneId.getAvailableZoneIds())));
    }
  }

  public static LocalDate date(String text) {
    try {
      return LocalDate.parse(text);
    } catch (DateTimeParseException notADate) {
      throw wrong(text, "a date written as YYYY-MM-DD");
    }
  }

  public static IllegalArgumentException wrong(String text, String expected) {
    return new IllegalArgumentException("'" + text + "' is not " + expected);
  }
}
