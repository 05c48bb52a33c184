/** What a run says of itself: its summary, its dry run and its record. */
package dev.logsieve.pipeline.execution.report;
