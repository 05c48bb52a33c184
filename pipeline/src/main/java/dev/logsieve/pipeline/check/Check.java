package dev.logsieve.pipeline.check;

/**
 * One condition of aggregates over a job's result.
 *
 * @param key its setting, for messages
 * @param isWarning whether the result is published even if it is false
 */
public record Check(String key, String name, String condition, boolean isWarning) {}
