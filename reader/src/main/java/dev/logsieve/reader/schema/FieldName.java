package dev.logsieve.reader.schema;

import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What a field's name says about its digits.
 *
 * @param words the name's words in lower case, with a space between them
 * @param isAmongCodes whether the field lies in an object such as {@code versions} or {@code id}
 */
record FieldName(String words, boolean isAmongCodes) {
  static final FieldName ROOT = new FieldName("", false);

  private static final Pattern WORD_BREAK =
      Pattern.compile("[^\\p{L}]+|(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll})");

  private static final Pattern TIME =
      Pattern.compile(
          "(.* )?(\\w*time(stamp)?s?|(start|end|create|birth)?dates?|ts|epoch|unix|created|updated"
              + "|modified|expires|expiry|expiration)( .*)?|.* (at|on|seen)|start|end|iat|exp|nbf");

  private static final Pattern NO_TIME =
      Pattern.compile(
          "(.* )?((up|down|life|run|cpu|response|processing|execution|wait|query|lock|gc|idle)"
              + " ?time|duration|elapsed|latency|taken|spent|total|cpu|id|count|size|bytes)( .*)?");

  /** The ending of a word such as userid or zipcode, but not of an ordinary word such as paid. */
  private static final String CODE_ENDING =
      "\\b(?!\\w*(paid|valid|grid|conversion)|(bid|mid|kid|liquid|fluid|solid|decode|encode)s?\\b)"
          + "\\w*(id|code|version|phone)";

  /** A word that says that a field's digits are an identifier, a code or a version. */
  private static final Pattern CODE =
      Pattern.compile(
          CODE_ENDING
              + "s?\\b|\\b(\\w*number(?! of)|(sem|app|os)?ver|identifier|zip|postal|sku|isbn|ean"
              + "|iban|serial|string|str|kid)\\b"
              // These often stand before another noun, as in account balance.
              + "|\\b(key|mobile|release|revision|rev|build|no|nr|account|owner|token|pin|hash|sha"
              + "|commit|ref|name|tag|label|text|message|msg)$");

  /** The greatest of some codes is still a code, as in max id. */
  private static final Pattern ONE_CODE = Pattern.compile(CODE_ENDING + "$");

  private static final Pattern HOLDS_CODES = Pattern.compile(CODE_ENDING + "s?$");

  /** A name with such a word is that of a quantity, even if it counts codes. */
  private static final Pattern QUANTITY =
      Pattern.compile(
          "^(num|n|total|max|min|avg|sum) |\\b(count|total|size|length|bytes|ms|seconds)$");

  private static final Map<Pattern, Integer> EPOCH_DIGITS =
      Map.of(
          Pattern.compile("\\b(ms\\b|msec|milli)"), 12,
          Pattern.compile("\\b(us\\b|usec|micro)"), 15,
          Pattern.compile("\\b(ns\\b|nsec|nano)"), 18);

  FieldName member(String key) {
    return new FieldName(
        String.join(" ", WORD_BREAK.split(key, -1)).strip().toLowerCase(Locale.ROOT),
        HOLDS_CODES.matcher(words).find());
  }

  /** A number named releases is a count, but each element of an array of that name is a release. */
  FieldName element() {
    return new FieldName(
        words.replaceFirst("(?<=key|release|revision|build|account|commit|tag|label|name)s$", ""),
        isAmongCodes);
  }

  boolean suggestsTime() {
    return TIME.matcher(words).matches() && !NO_TIME.matcher(words).matches();
  }

  /** A number in a small unit that is too short for an epoch in that unit is a duration. */
  int leastEpochDigits() {
    return EPOCH_DIGITS.entrySet().stream()
        .filter(unit -> unit.getKey().matcher(words).find())
        .mapToInt(Map.Entry::getValue)
        .max()
        .orElse(0);
  }

  boolean suggestsCode() {
    return ONE_CODE.matcher(words).find()
        || ((isAmongCodes || CODE.matcher(words).find()) && !QUANTITY.matcher(words).find());
  }
}
