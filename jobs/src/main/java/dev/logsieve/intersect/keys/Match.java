package dev.logsieve.intersect.keys;

/** When a key matches an entry of the list. */
public enum Match {
  EXACT,
  LOOSE,
  PREFIX,
  HOST,
  DOMAIN,
  ADDRESS;

  /** Whether an entry with no host could never match. */
  public boolean needsHost() {
    return this != EXACT && this != LOOSE;
  }

  /** Whether an entry covers what is below it, so that a key has several forms to look up. */
  public boolean isHierarchical() {
    return this == PREFIX || this == DOMAIN || this == ADDRESS;
  }
}
