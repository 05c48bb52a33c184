/** Writes seeded test data. */
package dev.logsieve.generate;
