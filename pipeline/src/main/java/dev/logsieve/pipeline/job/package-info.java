/** What a job implements: its definition, and its plan for one run. */
package dev.logsieve.pipeline.job;
