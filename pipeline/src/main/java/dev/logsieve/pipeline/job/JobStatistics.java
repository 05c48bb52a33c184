package dev.logsieve.pipeline.job;

import java.util.List;

/** A job's figures for a finished run. Jackson writes an implementation's fields to _run.json. */
public interface JobStatistics {
  /** Lines for the summary. */
  List<String> notes();
}
