package dev.logsieve.pipeline.job;

import java.util.List;

/** What a job has to say of a finished run. Its other properties become sections of _run.json. */
public interface JobStatistics {
  /** Lines for the summary. */
  List<String> notes();
}
