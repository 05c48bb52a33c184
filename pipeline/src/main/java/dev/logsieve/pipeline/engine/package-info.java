/** The Spark application, and its sessions. */
package dev.logsieve.pipeline.engine;
