package dev.logsieve.pipeline.execution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.logsieve.pipeline.LocalSpark;
import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.job.FieldsRead;
import dev.logsieve.pipeline.job.FinishedRows;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.job.JobPlan;
import dev.logsieve.pipeline.job.JobStatistics;
import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.job.OutputSettings;
import dev.logsieve.pipeline.job.RowDemand;
import dev.logsieve.pipeline.output.write.OutputFormat;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.output.write.ResultLayout;
import dev.logsieve.pipeline.plan.Request;
import dev.logsieve.pipeline.plan.RunSettings;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.pipeline.scan.Rows;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.pipeline.settings.SettingsLoader;
import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.reader.rows.ColumnProjection;
import dev.logsieve.reader.rows.FieldCheck;
import dev.logsieve.reader.rows.FolderColumns;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.rows.ValueFormat;
import dev.logsieve.reader.scan.Counts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

/** Runs jobs that copy one field, by every route. */
class PipelineTest extends LocalSpark {
  private static final StructType COLUMNS = StructType.fromDDL("n INT");
  private static final RowDemand WHOLE = RowDemand.of(RowDemand.Volume.WHOLE_LINES);

  private final List<String> built = new ArrayList<>();
  private final Map<String, JobType> types = new LinkedHashMap<>();

  private record Copy(JobType type, Settings settings, Function<JobContext, JobPlan> plans)
      implements Job {
    @Override
    public JobPlan plan(JobContext context) {
      return plans.apply(context);
    }
  }

  private record CopyPlan(JobContext context, RowDemand demand, Function<Rows, Dataset<Row>> query)
      implements JobPlan {
    @Override
    public Optional<ResultLayout> layout() {
      return Optional.of(
          new ResultLayout(context.engine().spark(), COLUMNS, OutputFormat.PARQUET, List.of()));
    }

    @Override
    public Projection projection() {
      return ColumnProjection.of(
          List.of(ColumnProjection.Declared.of(COLUMNS.apply("n"))),
          COLUMNS,
          FolderColumns.NONE,
          ValueFormat.declared(TimeFormat.UTC));
    }

    @Override
    public Result result(Rows rows) {
      return new Result(query.apply(rows), OutputFormat.PARQUET, List.of());
    }

    @Override
    public JobStatistics validateAndSummarize(Counts input, FieldCheck fields, long outputRows) {
      return FieldsRead.of(List.of(), null);
    }
  }

  private void addJob(String name, RowDemand demand, String column) {
    Function<Rows, Dataset<Row>> query =
        rows -> {
          built.add(name);
          return rows.dataFrame().selectExpr(column);
        };
    types.put(
        name,
        new JobType(
            name,
            "",
            true,
            List.of(),
            OutputSettings.of(name, false),
            List.of(),
            (same, settings) ->
                new Copy(
                    types.get(name), settings, context -> new CopyPlan(context, demand, query))));
  }

  private void run() throws IOException {
    Path input = Files.writeString(folder.resolve("in"), "{\"n\":1}\n{\"n\":2}\n");
    List<Setting<?>> declared = new ArrayList<>(Request.declarations(List.of()));
    declared.addAll(
        List.of(
            InputSettings.INCREMENTAL,
            InputSettings.RELOAD,
            InputSettings.MARK_LOADED,
            RunSettings.PRINT_COUNTS));
    List<String> values = new ArrayList<>(List.of("input.path=" + input));
    for (JobType type : types.values()) {
      declared.addAll(
          List.of(
              type.output().folder(),
              type.output().table(),
              type.output().checks().checks(),
              type.output().checks().warnings()));
      values.add(type.name() + ".output=" + folder.resolve(type.name()));
      values.add(type.name() + ".checks.all=sum(n) = 3");
    }
    Settings settings = SettingsLoader.load(declared, null, values, Map.of());
    List<Request.Entry> jobs =
        types.values().stream()
            .map(type -> new Request.Entry(type.name(), type, settings))
            .toList();
    Pipeline.run(Request.of(settings, jobs), Console.SILENT, new Abort());
  }

  @Test
  void noJobsQueryIsBuiltTwice() throws IOException {
    addJob("direct", WHOLE, "n");
    addJob("spooled", RowDemand.of(RowDemand.Volume.FEW_LINES), "n");
    FinishedRows odd = FinishedRows.some(row -> row.getInt(0) == 1 ? row : null);
    addJob("partly", new RowDemand(RowDemand.Volume.FEW_LINES, Optional.of(odd), true), "n");
    addJob(
        "written",
        new RowDemand(
            RowDemand.Volume.FEW_LINES, Optional.of(FinishedRows.every(false, 1 << 20)), true),
        "n");
    run();
    assertThat(built).containsExactly("direct", "spooled", "partly");
    for (String name : types.keySet()) {
      assertThat(
              ENGINE
                  .spark()
                  .read()
                  .parquet(folder.resolve(name).toString())
                  .as(Encoders.INT())
                  .collectAsList())
          .as(name)
          .containsExactlyInAnyOrder(1, 2);
    }
  }

  @Test
  void aJobThatFailsKeepsTheOthersFromPublishing() {
    addJob("good", WHOLE, "n");
    addJob("bad", RowDemand.of(RowDemand.Volume.FEW_LINES), "n + 1 AS n");
    assertThatThrownBy(this::run).hasMessageContaining("bad.checks.all");
    assertThat(folder.resolve("good")).doesNotExist();
  }

  @Test
  void aJobMustGiveTheColumnsThatItPlanned() {
    addJob("wide", WHOLE, "bigint(n) AS n");
    assertThatThrownBy(this::run).hasMessage("wide has other columns than it planned");
  }
}
