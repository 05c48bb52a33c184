/**
 * Carries out a plan, and commits its results. Start at {@link
 * dev.logsieve.pipeline.execution.Pipeline}.
 */
package dev.logsieve.pipeline.execution;
