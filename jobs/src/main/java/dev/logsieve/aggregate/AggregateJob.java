package dev.logsieve.aggregate;

import static java.util.stream.Collectors.joining;

import dev.logsieve.pipeline.expression.Condition;
import dev.logsieve.pipeline.expression.Expressions;
import dev.logsieve.pipeline.expression.Metric;
import dev.logsieve.pipeline.expression.NamedTerm;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.job.JobRun;
import dev.logsieve.pipeline.output.OutputFormat;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.Values;
import dev.logsieve.reader.json.TimeFormat;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.StructType;

/** Groups, filters and metrics over JSON lines. */
public record AggregateJob(
    StructType schema,
    TimeFormat times,
    List<NamedTerm> groups,
    List<Metric> metrics,
    List<Condition> conditions,
    OutputFormat format,
    long localMemory)
    implements Job {

  public static AggregateJob read(
      Settings settings, Optional<StructType> schema, TimeFormat times) {
    List<NamedTerm> groups = new ArrayList<>();
    List<Metric> metrics = new ArrayList<>();
    List<Condition> conditions = new ArrayList<>();
    if (schema.isPresent()) {
      Expressions parser = new Expressions(schema.get(), times.zone());
      String groupBy = "aggregate.group-by";
      String measured = "aggregate.metrics";
      settings.attempt(groupBy, () -> groups.addAll(parser.groups(settings.joined(groupBy))));
      settings.attempt(measured, () -> metrics.addAll(parser.metrics(settings.joined(measured))));
      for (String condition : settings.list("aggregate.where")) {
        settings.attempt("aggregate.where", () -> conditions.add(parser.condition(condition)));
      }
    }
    AggregateJob job =
        new AggregateJob(
            schema.orElse(new StructType()),
            times,
            groups,
            metrics,
            conditions,
            OutputFormat.forTable(settings, "aggregate.format"),
            settings
                .parse("aggregate.local-memory", text -> Values.size(text, 1, 1L << 34))
                .orElse(1L));
    settings.attempt("aggregate", () -> Expressions.distinctNames(job.columnNames()));
    return job;
  }

  public List<String> columnNames() {
    return Stream.concat(groups.stream().map(NamedTerm::name), metrics.stream().map(Metric::name))
        .toList();
  }

  @Override
  public String name() {
    return "aggregate";
  }

  @Override
  public Map<String, String> resultSettings() {
    Map<String, String> settings = InputSettings.typing(schema, times);
    settings.put("aggregate.format", Messages.label(format));
    settings.put("aggregate.group-by", StringUtils.join(groups, ", "));
    settings.put("aggregate.metrics", StringUtils.join(metrics, ", "));
    settings.put(
        "aggregate.where",
        conditions.stream().map(Condition::toString).sorted().collect(joining(" AND ")));
    return settings;
  }

  @Override
  public List<Class<?>> shuffledClasses() {
    List<Class<?>> classes =
        new ArrayList<>(List.of(AggregationBuffer.class.getPermittedSubclasses()));
    classes.addAll(
        List.of(
            Partial.class,
            AggregationBuffer[].class,
            ArrayList.class,
            Instant.class,
            LocalDate.class,
            BigDecimal.class));
    return classes;
  }

  @Override
  public JobRun open(JobContext context) {
    return new AggregateRun(this, Query.of(this), context.engine());
  }
}
