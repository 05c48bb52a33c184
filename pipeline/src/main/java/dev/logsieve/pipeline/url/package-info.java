/** Finds the host and the path of a URL, as logs write it. */
package dev.logsieve.pipeline.url;
