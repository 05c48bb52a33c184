/** Publishes one date of an Iceberg table. No other package uses Iceberg. */
package dev.logsieve.pipeline.output.table;
