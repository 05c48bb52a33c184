package dev.logsieve.pipeline.url;

/** When two URLs count as the same. */
public enum Match {
  EXACT,
  LOOSE,
  HOST,
  DOMAIN
}
