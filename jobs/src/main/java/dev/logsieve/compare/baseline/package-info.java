/** Each job as people write it without logsieve, to compare with. */
package dev.logsieve.compare.baseline;
