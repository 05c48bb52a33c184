/** Publishes a folder by swapping it whole, under a lock and with its access rights kept. */
package dev.logsieve.pipeline.output.folder;
