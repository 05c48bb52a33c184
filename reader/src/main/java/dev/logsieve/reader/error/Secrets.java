package dev.logsieve.reader.error;

import java.util.regex.Pattern;

/**
 * Hides the two places where a URL or a path holds a secret, whatever that is called: its user part
 * and its query. All that logsieve prints or stores about a run goes through here.
 */
public final class Secrets {
  public static final String MASK = "***";

  /** JSON may have escaped the slashes. */
  private static final String SLASHES = ":(?:\\\\?/){2}";

  /**
   * On Azure the user part is the container's name. A password may have a slash, as AWS's keys do,
   * and is told from a port by not being a number.
   */
  private static final Pattern USER =
      Pattern.compile(
          "(?<!abfs|abfss|wasb|wasbs)("
              + SLASHES
              + ")"
              + "(?:[^/\\s\"]{1,4000}|[^/\\s:\\[]*+:(?!\\d*+\\\\?/)[^\\s@\"]{0,500}+)@");

  /** In a path with no "=" after it, a question mark is a wildcard. */
  private static final Pattern QUERY =
      Pattern.compile(
          "((?i:https?)"
              + SLASHES
              + "[^\\s?\"]{0,2000}+\\?)[^\\s\"]+|("
              + SLASHES
              + "[^\\s?\"]{0,2000}+\\?)[^\\s/=\"]{1,200}+=[^\\s\"]*");

  /** A quoted value that was cut before its host may have been cut inside its password. */
  private static final Pattern CUT_SHORT =
      Pattern.compile("(" + SLASHES + ")[^/\\s\"]{1,200}(?=\\.\\.\\. )");

  private Secrets() {}

  /** Text in which every URL is masked. */
  public static String mask(String text) {
    String withoutUsers = USER.matcher(text).replaceAll("$1" + MASK + "@");
    return QUERY
        .matcher(CUT_SHORT.matcher(withoutUsers).replaceAll("$1" + MASK))
        .replaceAll("$1$2" + MASK);
  }

  /** A key from the data, which may be a URL with no scheme, less its user, query and fragment. */
  public static String quotable(String url) {
    return mask(url).replaceFirst("(?s)(?<=.)[?#].*", "").replaceFirst("^([^/]*//)?[^/]*@", "$1");
  }
}
