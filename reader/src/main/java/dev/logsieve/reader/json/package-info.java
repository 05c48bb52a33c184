/**
 * The line scanner, and the parsers of numbers, text and times. It is plain Java, with no Spark.
 */
package dev.logsieve.reader.json;
