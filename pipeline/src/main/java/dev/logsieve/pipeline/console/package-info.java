/** Where a command prints, and tables of text for a terminal. */
package dev.logsieve.pipeline.console;
