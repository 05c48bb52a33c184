package dev.logsieve.compare.report;

/** Something that the measurements show, and the setting to try about it. */
public record Advice(String finding, String evidence, String remedy) {}
