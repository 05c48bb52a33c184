/** The reader's calls into classes that Spark does not promise to keep. */
package dev.logsieve.reader.spark;
