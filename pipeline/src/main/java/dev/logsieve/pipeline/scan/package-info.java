/** One job's reading of its files: the input settings, its rows, and the limit on rejects. */
package dev.logsieve.pipeline.scan;
