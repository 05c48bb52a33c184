/** The pipeline's calls into classes that Spark does not promise to keep. */
package dev.logsieve.pipeline.spark;
