/**
 * The three interfaces that each kind of output implements: where it is, how a result is staged,
 * and how that is committed.
 */
package dev.logsieve.pipeline.output;
