/** The command line. {@link dev.logsieve.cli.Main} is the entry point. */
package dev.logsieve.cli;
