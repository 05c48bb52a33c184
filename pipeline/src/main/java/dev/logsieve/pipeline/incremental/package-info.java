/**
 * Works out what an incremental load reads, by comparing the content of files with what a table has
 * loaded.
 */
package dev.logsieve.pipeline.incremental;
