package dev.logsieve.reader.json;

import java.util.Locale;

/** Why a line was set aside. */
public enum RejectReason {
  MALFORMED,
  NOT_AN_OBJECT,
  MISSING_PATH,
  WRONG_TYPE,
  NOT_UTF8,
  TOO_LONG,
  TOO_DEEP,
  RULE;

  /** The name in reject files and reports. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
