package dev.logsieve.intersect;

import dev.logsieve.intersect.keys.Key;
import dev.logsieve.intersect.keys.Match;
import dev.logsieve.intersect.list.ListSettings;
import dev.logsieve.pipeline.job.Inputs;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.job.JobPlan;
import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.job.OutputSettings;
import dev.logsieve.pipeline.output.write.OutputFormat;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.SettingGroup;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.Values;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/** The URLs that JSON lines share with a list, or the records or list rows on either side. */
public record IntersectJob(
    Settings settings,
    Matching matching,
    boolean isMatchChosen,
    ListSettings list,
    boolean filtered,
    OutputFormat format)
    implements Job {

  /** What is matched, how, and what is written of it. It travels to the executors. */
  public record Matching(Key key, Match match, Emit emit) implements Serializable {
    /** Whether a record may have several join keys, and so several rows in the join. */
    public boolean hasSeveralJoinKeys() {
      return match.isHierarchical() || !key.arrays().isEmpty();
    }
  }

  private static final SettingGroup GROUP = new SettingGroup();
  private static final OutputSettings OUTPUT = OutputSettings.of("intersect", false);
  private static final Setting<Key> KEY =
      GROUP
          .one("intersect.key", Key::parse)
          .byDefault("url")
          .flag(
              "--key",
              "FIELD",
              "The field to match, such as page.url, host+path or links[].url. Default: url.")
          .shapesResult(Key::toString);
  private static final Setting<Optional<Match>> MATCH =
      GROUP
          .optional("intersect.match", text -> Values.choice(text, Match.class))
          .flag("--match", "HOW", "exact (default), loose, prefix, host, domain or address.")
          .shapesResult(match -> Messages.label(match.orElse(Match.EXACT)));
  private static final Setting<Emit> EMIT =
      GROUP
          .choice("intersect.emit", Emit.KEYS)
          .flag(
              "--emit",
              "WHAT",
              "keys (default), records, entries, unmatched-records, unmatched-entries, matches or"
                  + " entry-counts.")
          .shapesResult(Messages::label);
  private static final Setting<OutputFormat> FORMAT =
      OUTPUT.format(GROUP, (chosen, others) -> format(chosen, others.get(EMIT)));
  private static final Setting<Boolean> FILTER =
      GROUP.toggle("intersect.filter").byDefault("on").leavesResultAlone();

  public static final JobType TYPE =
      new JobType(
          "intersect",
          "Find what JSON lines share with a list of URLs.",
          true,
          SettingGroup.all(ListSettings.GROUP, GROUP),
          OUTPUT,
          List.of(Tagged.class),
          (name, settings) ->
              new IntersectJob(
                  settings,
                  new Matching(
                      settings.get(KEY),
                      settings.get(MATCH).orElse(Match.EXACT),
                      settings.get(EMIT)),
                  settings.get(MATCH).isPresent(),
                  ListSettings.of(settings),
                  settings.get(FILTER),
                  settings.get(FORMAT)));

  private static OutputFormat format(Optional<OutputFormat> chosen, Emit emit) {
    if (emit.isRecords() && chosen.equals(Optional.of(OutputFormat.CSV))) {
      throw new IllegalArgumentException(
          "csv cannot keep records byte for byte; choose text, jsonl or parquet");
    }
    return emit.columns().length > 1
        ? OutputFormat.forSeveralColumns(chosen)
        : chosen.orElse(OutputFormat.TEXT);
  }

  /** How the rows are stored. Records are JSON lines already. */
  public OutputFormat storedAs() {
    return matching.emit.isRecords() && format == OutputFormat.JSONL ? OutputFormat.TEXT : format;
  }

  public Inputs.Other listFiles() {
    return new Inputs.Other(
        ListSettings.PATH.key(), ListSettings.PATH.names(), settings.get(ListSettings.PATH));
  }

  @Override
  public List<Inputs.Other> otherInputs() {
    return List.of(listFiles());
  }

  @Override
  public JobPlan plan(JobContext context) throws IOException {
    return new IntersectPlan(this, context);
  }

  @Override
  public JobType type() {
    return TYPE;
  }
}
