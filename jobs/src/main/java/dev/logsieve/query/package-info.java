/** Runs the user's SQL or class over the records. */
package dev.logsieve.query;
