/** Follows a run while Spark executes it: progress, times and volumes. */
package dev.logsieve.pipeline.metrics;
