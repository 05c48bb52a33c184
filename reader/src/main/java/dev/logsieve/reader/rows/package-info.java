/** Turns a scanned line into a typed row, and proposes a schema from a sample. */
package dev.logsieve.reader.rows;
