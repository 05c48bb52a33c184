/** The ingest job in its four strategies: JSON lines to typed files. */
package dev.logsieve.ingest;
