/**
 * What a file format must offer to be written by logsieve itself, and the writers of csv, jsonl and
 * text.
 */
package dev.logsieve.pipeline.output.write.format;
