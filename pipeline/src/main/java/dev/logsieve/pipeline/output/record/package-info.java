/**
 * What a run stores about itself in _run.json and failed.json, and the rule for reruns that depends
 * on it.
 */
package dev.logsieve.pipeline.output.record;
