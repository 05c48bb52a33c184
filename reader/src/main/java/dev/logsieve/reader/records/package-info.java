/**
 * Finds the records in uncompressed bytes. {@link Records} is the way in, and each form of log has
 * a {@link Framing}.
 */
package dev.logsieve.reader.records;
