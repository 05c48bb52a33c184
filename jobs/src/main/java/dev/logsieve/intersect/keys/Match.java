package dev.logsieve.intersect.keys;

/** When two URLs count as the same. */
public enum Match {
  EXACT,
  LOOSE,
  HOST,
  DOMAIN
}
