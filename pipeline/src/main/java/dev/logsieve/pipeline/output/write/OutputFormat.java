package dev.logsieve.pipeline.output.write;

import java.util.Optional;

/** How a result's rows are stored. */
public enum OutputFormat {
  PARQUET,
  JSONL,
  CSV,
  /** One column, a line for each row. */
  TEXT,
  /** The first rows in aligned columns. It can only be printed. */
  TABLE;

  /** The format of a job whose rows have several columns. */
  public static OutputFormat forSeveralColumns(Optional<OutputFormat> chosen) {
    if (chosen.equals(Optional.of(TEXT))) {
      throw new IllegalArgumentException(
          "text holds one column only; choose parquet, jsonl or csv");
    }
    return chosen.orElse(PARQUET);
  }
}
