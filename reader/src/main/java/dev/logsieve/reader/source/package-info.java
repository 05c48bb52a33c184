/**
 * logsieve as a Spark data source: {@code spark.read().format("logsieve")}.
 *
 * <p>This package is the reader's whole API. Its other packages are internal, and may change in any
 * release.
 */
package dev.logsieve.reader.source;
