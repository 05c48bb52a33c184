/** Proposes a schema from a bounded sample of the input. */
package dev.logsieve.reader.schema;
