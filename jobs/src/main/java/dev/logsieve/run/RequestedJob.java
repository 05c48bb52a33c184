package dev.logsieve.run;

import dev.logsieve.pipeline.job.Job;
import java.util.Map;

/**
 * One job of a run, as the settings ask for it.
 *
 * @param resultSettings those of its own settings that shape its result and may be shown, by key
 */
public record RequestedJob(JobKind kind, Job job, Map<String, String> resultSettings) {
  public String name() {
    return kind.type().name();
  }
}
