package dev.logsieve.compare;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.Sandbox;
import dev.logsieve.aggregate.AggregateJob;
import dev.logsieve.cli.Commands;
import dev.logsieve.ingest.IngestJob;
import dev.logsieve.intersect.IntersectJob;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.plan.ListedRequest;
import dev.logsieve.pipeline.plan.Request;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.query.QueryJob;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** An arm that is wrong by a single row must be caught, whatever the job. */
class EqualityTest extends Sandbox {
  private static final Engine SMALL = ENGINE.session(Map.of(Engine.SHUFFLE_PARTITIONS, "2"));

  private record Tampered(String name, Arm honest, UnaryOperator<List<Row>> tamper) implements Arm {
    @Override
    public String description() {
      return name;
    }

    @Override
    public ArmRun run(org.apache.hadoop.fs.Path folder) throws IOException {
      ArmRun run = honest.run(folder);
      Dataset<Row> rows = run.rows().get();
      Dataset<Row> changed =
          SMALL
              .spark()
              .createDataFrame(tamper.apply(new ArrayList<>(rows.collectAsList())), rows.schema());
      return new ArmRun(
          run.measurements(),
          run.rowCount(),
          () -> changed,
          run.plan(),
          run.scanWork(),
          run.advice());
    }
  }

  private static List<Row> changeLastColumn(List<Row> rows, double factor) {
    Row row = rows.get(0);
    Object[] values = IntStream.range(0, row.size()).mapToObj(row::get).toArray();
    values[row.size() - 1] =
        values[row.size() - 1] instanceof Double number
            ? (Object) (number * factor)
            : values[row.size() - 1] + "x";
    rows.set(0, RowFactory.create(values));
    return rows;
  }

  static Stream<Named<JobType>> jobs() {
    return Stream.of(IngestJob.TYPE, IntersectJob.TYPE, AggregateJob.TYPE, QueryJob.TYPE)
        .map(type -> Named.of(type.name(), type));
  }

  @ParameterizedTest
  @MethodSource("jobs")
  void catchesADroppedRepeatedOrChangedRow(JobType type) throws IOException {
    write(
        "in",
        IntStream.range(0, 40)
            .mapToObj(n -> json("{'url':'" + url(n % 20) + "','m':{'k':1},'x':1.5}\n"))
            .collect(joining()));
    write("list", listOf(1, 2, 3));
    Settings settings =
        Commands.settings(
            null,
            List.of(
                "input.path=" + folder + "/in",
                "intersect.list.path=" + folder + "/list",
                "input.schema=url STRING, m MAP<STRING,INT>, x DOUBLE",
                "aggregate.group-by=url",
                "query.sql=SELECT 1 AS one, x + length(url) AS mean FROM logs",
                "aggregate.metrics=avg(x) AS mean"),
            Map.of());
    Request request = Request.of(settings, type);
    Arm honest =
        new JobArm(
            "honest", "", SMALL, ListedRequest.of(ENGINE.storage(), request), "honest", Map.of());
    List<Arm> arms =
        List.of(
            honest,
            new Tampered(
                "reordered",
                honest,
                rows -> {
                  Collections.reverse(rows);
                  return type.equals(AggregateJob.TYPE) || type.equals(QueryJob.TYPE)
                      ? changeLastColumn(rows, 1 + 1e-12)
                      : rows;
                }),
            new Tampered("drops", honest, rows -> rows.subList(1, rows.size())),
            new Tampered(
                "repeats",
                honest,
                rows -> Stream.concat(rows.stream(), Stream.of(rows.get(0))).toList()),
            new Tampered("changes", honest, rows -> changeLastColumn(rows, 1 + 1e-8)),
            new Tampered("fails", honest, rows -> rows.subList(-1, 0)));

    ComparisonResult comparison =
        new ComparisonRunner(
                SMALL,
                arms,
                column -> column.name().equals("mean"),
                Storage.of(folder.resolve("work")),
                step -> {})
            .run("test", 1);

    assertThat(comparison.equal()).isFalse();
    assertThat(comparison.ranking().winner()).isEmpty();
    assertThat(comparison.results())
        .extracting(
            arm ->
                arm.failure != null
                    ? "failed"
                    : arm.difference == null
                        ? "equal"
                        : "+" + arm.difference.extra() + " -" + arm.difference.missing())
        .containsExactly("equal", "equal", "+0 -1", "+1 -0", "+1 -1", "failed");
    assertThat(comparison.results().get(0).runs).hasSize(1);
  }
}
