/** Errors that a user can fix, and how messages show numbers, values and secrets. */
package dev.logsieve.reader.error;
