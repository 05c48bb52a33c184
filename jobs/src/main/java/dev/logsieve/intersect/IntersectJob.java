package dev.logsieve.intersect;

import dev.logsieve.intersect.keys.Key;
import dev.logsieve.intersect.keys.Match;
import dev.logsieve.intersect.list.ListSettings;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.job.JobRun;
import dev.logsieve.pipeline.output.OutputFormat;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.Values;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The URLs that JSON lines share with a list, or the records or list rows on either side. */
public record IntersectJob(
    Matching matching, ListSettings list, boolean filtered, OutputFormat format) implements Job {

  /** What is matched, how, and what is written of it. It travels to the executors. */
  public record Matching(Key key, Match match, Emit emit) implements Serializable {
    /** Whether a record may have several join keys, and so several rows in the join. */
    public boolean hasSeveralJoinKeys() {
      return match.isHierarchical() || !key.arrays().isEmpty();
    }
  }

  public static IntersectJob read(Settings settings) {
    Matching matching =
        new Matching(
            settings.parse("intersect.key", Key::parse).orElse(Key.NONE),
            settings.choice("intersect.match", Match.class),
            settings.choice("intersect.emit", Emit.class));
    return new IntersectJob(
        matching,
        ListSettings.read(settings, "intersect.list"),
        settings.isOn("intersect.filter"),
        format(settings, matching.emit));
  }

  private static OutputFormat format(Settings settings, Emit emit) {
    String key = "intersect.format";
    if (emit.columns().length > 1) {
      return settings.text(key).isPresent()
          ? OutputFormat.forTable(settings, key)
          : OutputFormat.PARQUET;
    }
    OutputFormat format =
        settings
            .parse(key, text -> Values.choice(text, OutputFormat.class))
            .orElse(OutputFormat.TEXT);
    if (emit.isRecords() && format == OutputFormat.CSV) {
      settings.mistake(key, "csv cannot keep records byte for byte; choose text, jsonl or parquet");
    }
    return format;
  }

  @Override
  public String name() {
    return "intersect";
  }

  @Override
  public Map<String, String> resultSettings() {
    return Map.of(
        "intersect.key", matching.key.toString(),
        "intersect.match", Messages.label(matching.match),
        "intersect.emit", Messages.label(matching.emit),
        "intersect.format", Messages.label(format),
        "intersect.list.column", list.column().orElse("").toLowerCase(Locale.ROOT),
        "intersect.list.separator", list.separator().map(Messages::label).orElse(""),
        "intersect.list.header", list.header().map(String::valueOf).orElse(""),
        "intersect.list.encoding", list.encoding().name());
  }

  /** How the rows are stored. Records are JSON lines already. */
  public OutputFormat storedAs() {
    return matching.emit.isRecords() && format == OutputFormat.JSONL ? OutputFormat.TEXT : format;
  }

  @Override
  public List<String> listPaths() {
    return list.paths();
  }

  @Override
  public List<Class<?>> shuffledClasses() {
    return List.of(Tagged.class);
  }

  @Override
  public JobRun open(JobContext context) throws IOException {
    return new IntersectRun(this, context);
  }
}
