package dev.logsieve.pipeline.settings;

import java.util.regex.Pattern;

/** Hides what looks like a secret, wherever settings are shown or stored. */
public final class Secrets {
  private static final String MASK = "********";
  private static final String WORDS =
      "secret|passw(?:or)?d|passphrase|pwd|token|credential|authorization|signature|(?<![a-z])sig\\b"
          + "|(?:access|account|api|private|encryption|secret|sse)[._-]?key";
  private static final Pattern SECRET_KEY = Pattern.compile("(?i)" + WORDS + "|spark\\..*[._]key$");
  private static final Pattern ASSIGNMENT =
      Pattern.compile("(?i)((?:" + WORDS + ")[\\w.-]{0,60}=)(?:\"[^\"]*\"|'[^']*'|[^\\s&;]+)");
  private static final Pattern USER_INFO = Pattern.compile("(://[^/\\s:@]*:)[^/\\s]+@");

  private Secrets() {}

  public static String mask(String key, String value) {
    return SECRET_KEY.matcher(key).find() ? MASK : maskInText(value);
  }

  /** Masks the password in a URI, and the value in the likes of -Dpassword=value. */
  public static String maskInText(String text) {
    String masked = USER_INFO.matcher(text).replaceAll("$1" + MASK + "@");
    return ASSIGNMENT.matcher(masked).replaceAll("$1" + MASK);
  }
}
