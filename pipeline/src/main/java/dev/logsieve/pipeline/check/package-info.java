/** Conditions in Spark SQL that a job's result must meet before it is published. */
package dev.logsieve.pipeline.check;
