/**
 * Plans a run, executes its jobs from one read of the input, and commits them. Start at {@link
 * dev.logsieve.pipeline.execution.Pipeline}.
 */
package dev.logsieve.pipeline.execution;
