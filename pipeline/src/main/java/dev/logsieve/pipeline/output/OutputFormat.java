package dev.logsieve.pipeline.output;

import dev.logsieve.pipeline.settings.Settings;

/** How a result's rows are stored. */
public enum OutputFormat {
  PARQUET,
  JSONL,
  CSV,
  /** One column, a line for each row. */
  TEXT;

  /** The format of a job whose rows have several columns. */
  public static OutputFormat forTable(Settings settings, String key) {
    OutputFormat format = settings.choice(key, OutputFormat.class);
    if (format == TEXT) {
      settings.mistake(key, "text holds one column only; choose parquet, jsonl or csv");
    }
    return format;
  }
}
