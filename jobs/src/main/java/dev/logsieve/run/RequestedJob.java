package dev.logsieve.run;

import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.settings.Settings;
import java.util.Map;

/**
 * One job of a run, as the settings ask for it.
 *
 * @param name its kind's, or for a named query {@code queries.NAME}
 * @param settings the run's; a named query has its own keys there under {@code query}
 */
public record RequestedJob(String name, JobKind kind, Settings settings, Job job) {
  static RequestedJob of(String name, JobKind kind, Settings settings) {
    return new RequestedJob(name, kind, settings, kind.type().reader().apply(settings));
  }

  /** Those of its own settings that shape its result and may be shown, by key. */
  public Map<String, String> resultSettings() {
    return settings.identity(
        kind.type().settings().stream().filter(setting -> !setting.isFamily()).toList());
  }
}
