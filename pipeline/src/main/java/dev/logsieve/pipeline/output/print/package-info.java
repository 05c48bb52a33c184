/** Prints a result to stdout, once all the input has been read and checked. */
package dev.logsieve.pipeline.output.print;
