/** Ranks timings, and shows them as text, JSON and HTML. */
package dev.logsieve.compare.report;
