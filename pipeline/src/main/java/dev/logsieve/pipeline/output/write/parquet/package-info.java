/** logsieve's own Parquet encoder. No other package uses Parquet's classes. */
package dev.logsieve.pipeline.output.write.parquet;
