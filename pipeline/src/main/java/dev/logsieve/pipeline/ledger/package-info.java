/** The counts and rejects of a scan, which stay exact when Spark retries a task. */
package dev.logsieve.pipeline.ledger;
