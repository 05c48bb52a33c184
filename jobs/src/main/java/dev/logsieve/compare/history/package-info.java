/** Compares strategies over the records of past runs. */
package dev.logsieve.compare.history;
