/**
 * Filters and partial aggregates that run inside the scan, so that Spark gets only the rows that
 * pass, or one row for each group.
 */
package dev.logsieve.reader.pushdown;
