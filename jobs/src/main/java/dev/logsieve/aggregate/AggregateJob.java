package dev.logsieve.aggregate;

import static java.util.stream.Collectors.joining;

import dev.logsieve.pipeline.expression.Condition;
import dev.logsieve.pipeline.expression.Expressions;
import dev.logsieve.pipeline.expression.Metric;
import dev.logsieve.pipeline.expression.NamedTerm;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.job.JobPlan;
import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.job.OutputSettings;
import dev.logsieve.pipeline.output.write.OutputFormat;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.pipeline.scan.TypeSettings;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.SettingGroup;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Values;
import dev.logsieve.reader.rows.FolderColumns;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.StructField;

/** Groups, filters and metrics over JSON lines. */
public record AggregateJob(
    Settings settings,
    TypeSettings types,
    List<NamedTerm> groups,
    List<Metric> metrics,
    List<Condition> conditions,
    OutputFormat format,
    long localMemory)
    implements Job {

  private static final SettingGroup GROUP = new SettingGroup();
  private static final OutputSettings OUTPUT = OutputSettings.of("aggregate", true);
  private static final Setting<List<NamedTerm>> GROUP_BY =
      GROUP
          .custom(
              "aggregate.group-by",
              (texts, others) -> parse(others, parser -> parser.groups(SettingGroup.joined(texts))))
          .flag("--group-by", "GROUPS", "Such as 'hour(time) AS hour, host(url), status'.")
          .shapesResult(groups -> StringUtils.join(groups, ", "));
  private static final Setting<List<Metric>> METRICS =
      GROUP
          .custom(
              "aggregate.metrics",
              (texts, others) ->
                  parse(others, parser -> parser.metrics(SettingGroup.joined(texts))))
          .byDefault("count(*)")
          .check(
              (metrics, others) ->
                  Expressions.distinctNames(columnNames(others.get(GROUP_BY), metrics)))
          .check(AggregateJob::checkCanBeAddedUp)
          .flag(
              "--metrics",
              "METRICS",
              "Such as 'count(*) AS n, sum(bytes) AS bytes'. Default: count(*).")
          .shapesResult(metrics -> StringUtils.join(metrics, ", "));
  private static final Setting<List<Condition>> WHERE =
      GROUP
          .custom(
              "aggregate.where",
              (texts, others) ->
                  parse(others, parser -> texts.stream().map(parser::condition).toList()))
          .repeatingFlag("--where", "CONDITION", "Such as 'status >= 500'. Repeats are ANDed.")
          .shapesResult(
              conditions ->
                  conditions.stream().map(Condition::toString).sorted().collect(joining(" AND ")));
  private static final Setting<OutputFormat> FORMAT =
      OUTPUT.format(GROUP, (chosen, others) -> OutputFormat.forSeveralColumns(chosen));
  private static final Setting<Long> LOCAL_MEMORY =
      GROUP
          .one("aggregate.local-memory", text -> Values.size(text, 1, 1L << 34))
          .byDefault("32MiB")
          .leavesResultAlone();

  public static final JobType TYPE =
      new JobType(
          "aggregate",
          "Group, count and sum JSON lines.",
          true,
          SettingGroup.all(TypeSettings.GROUP, GROUP),
          OUTPUT,
          shuffledClasses(),
          (name, settings) ->
              new AggregateJob(
                  settings,
                  TypeSettings.of(settings),
                  settings.get(GROUP_BY),
                  settings.get(METRICS),
                  settings.get(WHERE),
                  settings.get(FORMAT),
                  settings.get(LOCAL_MEMORY)));

  private static <T> T parse(Settings settings, Function<Expressions, T> reading) {
    try {
      return reading.apply(TypeSettings.of(settings).expressions());
    } catch (IllegalArgumentException wrong) {
      throw new IllegalArgumentException(
          wrong.getMessage()
              + "\n"
              + "    For OR, LIKE, arithmetic and other functions, use logsieve query, which takes"
              + " Spark SQL.",
          wrong);
    }
  }

  @Override
  public boolean isRounded(StructField column) {
    return metrics.stream()
        .anyMatch(metric -> metric.isRounded() && metric.name().equals(column.name()));
  }

  List<String> columnNames() {
    return columnNames(groups, metrics);
  }

  private static List<String> columnNames(List<NamedTerm> groups, List<Metric> metrics) {
    return Stream.concat(groups.stream().map(NamedTerm::name), metrics.stream().map(Metric::name))
        .toList();
  }

  private static List<Class<?>> shuffledClasses() {
    List<Class<?>> classes =
        new ArrayList<>(List.of(AggregationBuffer.class.getPermittedSubclasses()));
    classes.addAll(
        List.of(
            Partial.class,
            ValueCounts.class,
            AggregationBuffer[].class,
            ArrayList.class,
            Instant.class,
            LocalDate.class,
            BigDecimal.class));
    return classes;
  }

  @Override
  public FolderColumns folderColumns() {
    return types.folders();
  }

  @Override
  public JobPlan plan(JobContext context) {
    return AggregatePlan.of(this, context);
  }

  @Override
  public JobType type() {
    return TYPE;
  }

  /** Each incremental load appends its own result, which readers must be able to combine. */
  private static void checkCanBeAddedUp(List<Metric> metrics, Settings others) {
    for (Metric metric :
        others.find(InputSettings.INCREMENTAL).orElse(false) ? metrics : List.<Metric>of()) {
      if (Set.of(Metric.Kind.AVG, Metric.Kind.COUNT_DISTINCT, Metric.Kind.PERCENTILE)
          .contains(metric.kind())) {
        throw new IllegalArgumentException(
            metric.kind().label()
                + " cannot be added up over incremental loads; "
                + (metric.kind() == Metric.Kind.AVG
                    ? "store sum and count, and divide when you read them"
                    : "group by that field, or ingest the records and query the table"));
      }
    }
  }
}
