package dev.logsieve.reader.error;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.ToIntFunction;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Numbers, sizes, lists and near matches, as messages show them in every locale. */
public final class Messages {
  private static final List<String> UNITS = List.of("KiB", "MiB", "GiB", "TiB", "PiB");

  private Messages() {}

  public static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  public static String decimal(double value, int digits) {
    return String.format(Locale.ROOT, "%,." + digits + "f", value);
  }

  /** "1 file", "2 files". */
  public static String count(long value, String noun) {
    return number(value) + " " + noun + (value == 1 ? "" : "s");
  }

  public static String size(long bytes) {
    return size((double) bytes);
  }

  public static String size(double bytes) {
    if (bytes < 1024) {
      return Math.round(bytes) + " B";
    }
    int unit = Math.min(UNITS.size(), Math.getExponent(bytes) / 10);
    return decimal(Math.scalb(bytes, -10 * unit), 1) + " " + UNITS.get(unit - 1);
  }

  public static String duration(long millis) {
    return duration((double) millis);
  }

  public static String duration(double millis) {
    return millis < 1000 ? Math.round(millis) + " ms" : decimal(millis / 1000, 1) + " s";
  }

  /** The first {@code most} items, and how many more there are. */
  public static String some(Collection<String> items, int most) {
    String shown = items.stream().limit(most).map(Messages::printable).collect(joining(", "));
    return items.size() > most ? shown + " and " + number(items.size() - most) + " more" : shown;
  }

  /** Text from the data, made short, masked and safe for a terminal. */
  public static String printable(String text) {
    return plain(Secrets.mask(StringUtils.left(text, 4000)));
  }

  /** Makes a result's value short and safe for a terminal, and masks nothing in it. */
  public static String plain(String text) {
    return StringUtils.abbreviate(text, 200)
        .replaceAll("[\\p{Cc}\\x{202a}-\\x{202e}\\x{2066}-\\x{2069}]", "?");
  }

  /** "; did you mean X?" for the nearest of the choices, or nothing if none is like it. */
  public static String suggestion(String typed, Collection<String> choices) {
    String wanted = typed.toLowerCase(Locale.ROOT);
    ToIntFunction<String> edits =
        choice ->
            LevenshteinDistance.getDefaultInstance().apply(wanted, choice.toLowerCase(Locale.ROOT));
    return choices.stream()
        .filter(
            choice ->
                edits.applyAsInt(choice) <= Math.max(2, wanted.length() / 2)
                    || StringUtils.containsIgnoreCase(choice, typed)
                    || StringUtils.containsIgnoreCase(typed, choice))
        .min(
            Comparator.comparing((String choice) -> !choice.endsWith("." + wanted))
                .thenComparingInt(edits))
        .map(choice -> "; did you mean " + choice + "?")
        .orElse("");
  }

  /** Ends a sentence with a suggestion, or with a full stop if there is none. */
  public static String suggestionOrStop(String typed, Collection<String> choices) {
    return StringUtils.defaultIfEmpty(suggestion(typed, choices), ".");
  }

  /** The name that users know an enum constant by: UNMATCHED_RECORDS is unmatched-records. */
  public static String label(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** What an exception says. Those of java.nio often give the reason only in their class's name. */
  public static String reason(IOException failure) {
    String reason =
        failure instanceof AccessDeniedException
            ? " (permission denied)"
            : failure instanceof NoSuchFileException ? " (no such file)" : "";
    return String.valueOf(failure.getMessage()).lines().findFirst().orElse("") + reason;
  }
}
