/** A task's loop over its splits, as a DataSource V2 scan or as an RDD. */
package dev.logsieve.reader.scan;
