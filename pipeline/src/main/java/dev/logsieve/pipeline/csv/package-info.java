/** Rows and cells of CSV and TSV files, for the lists of intersect and the views of query. */
package dev.logsieve.pipeline.csv;
