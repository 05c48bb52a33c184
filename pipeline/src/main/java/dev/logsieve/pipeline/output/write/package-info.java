/** Writes a result's rows to Parquet, csv, jsonl or text files. It publishes nothing. */
package dev.logsieve.pipeline.output.write;
