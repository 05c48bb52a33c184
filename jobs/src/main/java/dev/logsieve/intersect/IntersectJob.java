package dev.logsieve.intersect;

import static java.util.stream.Collectors.joining;

import dev.logsieve.intersect.keys.Match;
import dev.logsieve.intersect.list.ListSettings;
import dev.logsieve.pipeline.error.Words;
import dev.logsieve.pipeline.expression.Expressions;
import dev.logsieve.pipeline.expression.FieldPath;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.job.JobRun;
import dev.logsieve.pipeline.output.OutputFormat;
import dev.logsieve.pipeline.settings.Settings;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The URLs that JSON lines share with a list, or the records or list rows on either side. */
public record IntersectJob(
    List<FieldPath> key,
    Match match,
    Emit emit,
    ListSettings list,
    boolean filtered,
    OutputFormat format)
    implements Job {

  public static IntersectJob read(Settings settings) {
    IntersectJob job =
        new IntersectJob(
            settings.parse("intersect.key", Expressions::key).orElse(List.of()),
            settings.choice("intersect.match", Match.class),
            settings.choice("intersect.emit", Emit.class),
            ListSettings.read(settings, "intersect.list"),
            settings.isOn("intersect.filter"),
            settings.choice("intersect.format", OutputFormat.class));
    if (job.emit.isRecords() && job.format == OutputFormat.CSV) {
      settings.mistake(
          "intersect.format",
          "csv cannot keep records byte for byte; choose text, jsonl or parquet");
    }
    return job;
  }

  @Override
  public String name() {
    return "intersect";
  }

  @Override
  public Map<String, String> resultSettings() {
    return Map.of(
        "intersect.key", keyText(),
        "intersect.match", Words.label(match),
        "intersect.emit", Words.label(emit),
        "intersect.format", Words.label(format),
        "intersect.list.column", list.column().orElse("").toLowerCase(Locale.ROOT),
        "intersect.list.separator", list.separator().map(Words::label).orElse(""),
        "intersect.list.header", list.header().map(String::valueOf).orElse(""),
        "intersect.list.encoding", list.encoding().name());
  }

  String keyText() {
    return key.stream().map(FieldPath::toString).collect(joining("+"));
  }

  /** How the rows are stored. Records are JSON lines already. */
  public OutputFormat storedAs() {
    return emit.isRecords() && format == OutputFormat.JSONL ? OutputFormat.TEXT : format;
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
