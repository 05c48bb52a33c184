/** The small language of groups, metrics and conditions, and how the scan works out its terms. */
package dev.logsieve.pipeline.expression;
