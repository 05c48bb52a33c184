/** Several jobs from one read of the JSON. */
package dev.logsieve.pipeline.execution.share;
