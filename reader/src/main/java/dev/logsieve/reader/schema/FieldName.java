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
      Pattern.compile(
          "[^\\p{L}]+|(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll})(?!\\p{Lu}s\\b)");

  private static final Pattern TIME =
      Pattern.compile(
          "(.* )?(\\w*time(stamp)?s?|(start|end|create|birth)?dates?|ts|epoch|unix|created|updated"
              + "|modified|expires|expiry|expiration)( .*)?|.* (at|on|seen)|start|end|iat|exp|nbf");

  private static final Pattern NO_TIME =
      Pattern.compile(
          "(.* )?((up|down|life|run|cpu|response|processing|execution|wait|query|lock|gc|idle)"
              + " ?time|duration|elapsed|latency|taken|spent|total|cpu|id|count|size|bytes|rows|tokens|time"
              + " to|user time)( .*)?|.* (by|in)");

  /** Words that are often written together with the one before them, as in userid or zipcode. */
  private static final String CODE_WORD =
      "\\b((user|session|request|req|trace|span|client|device|account|order|customer|event|parent|object|process|thread"
          + "|tenant|message|msg|item|product|transaction|txn?|job|task|host|node|app|uu|gu|pp|[ceau]u|[cgprstux])?id"
          + "|(?!geo|de|en|uni)\\w*code|(?!con)\\w*version|\\w*phone)";

  /** A word that says that a field's digits are an identifier, a code or a version. */
  private static final Pattern CODE =
      Pattern.compile(
          CODE_WORD
              + "s?\\b|\\b(\\w*number(?! of)|(sem|app|os)?ver|identifier|zip|postal|sku|isbn|ean"
              + "|iban|serial|string|str|kid)\\b"
              // These often stand before another noun, as in account balance.
              + "|\\b(key|mobile|release|revision|rev|build|no|nr|account|owner|token|pin|hash|sha"
              + "|commit|ref|name|tag|label|text|message|msg)$");

  /** The greatest of some codes is still a code, as in max id. */
  private static final Pattern ONE_CODE = Pattern.compile(CODE_WORD + "$");

  private static final Pattern HOLDS_CODES = Pattern.compile(CODE_WORD + "s?$");

  /** A name with such a word is that of a quantity, even if it counts codes. */
  private static final Pattern QUANTITY =
      Pattern.compile(
          "^(num|n|total|max|min|avg|sum) |\\b(count|total|size|length|bytes|ms|seconds)$|\\bper"
              + " |^(time to|number) ");

  private static final Pattern MEASURE =
      Pattern.compile("\\b(status|port|duration|latency|ratio|rate|rtt|sent|received)$");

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

  /** Whether its values will probably be numbers or times. */
  boolean suggestsNoText() {
    return !suggestsCode()
        && (QUANTITY.matcher(words).find()
            || MEASURE.matcher(words).find()
            || TIME.matcher(words).matches());
  }

  boolean suggestsCode() {
    return ONE_CODE.matcher(words).find()
        || ((isAmongCodes || CODE.matcher(words).find()) && !QUANTITY.matcher(words).find());
  }
}
