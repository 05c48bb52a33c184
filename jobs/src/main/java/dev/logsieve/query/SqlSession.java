package dev.logsieve.query;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.error.SparkMessages;
import dev.logsieve.pipeline.execution.Commit;
import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.job.Parameters;
import dev.logsieve.pipeline.output.Staging;
import dev.logsieve.pipeline.output.print.PrintedOutput;
import dev.logsieve.pipeline.output.record.RerunRule;
import dev.logsieve.pipeline.output.table.TableName;
import dev.logsieve.pipeline.output.write.OutputFormat;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.pipeline.scan.TypeSettings;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.pipeline.spark.Statements;
import dev.logsieve.pipeline.url.UrlFunctions;
import dev.logsieve.reader.error.Secrets;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.LineLimit;
import dev.logsieve.reader.rows.Schemas;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Runs statements one after another in one Spark session, and prints their results as a query's.
 */
final class SqlSession {
  private final Engine engine;
  private final Settings settings;
  private final OutputFormat format;
  private final Console console;
  private final Abort abort;
  private final Map<String, Object> parameters;

  /** The views that no statement has named yet, with their paths. */
  private final Map<String, String> unreadViews;

  private @Nullable InputView logs;

  SqlSession(Engine engine, Settings settings, OutputFormat format, Console console, Abort abort) {
    this.engine = engine;
    this.settings = settings;
    this.format = format;
    this.console = console;
    this.abort = abort;
    this.parameters = new Parameters(settings.get(JobType.DATE), Map.of()).values();
    this.unreadViews = new TreeMap<>(settings.get(QueryJob.VIEWS));
    engine
        .spark()
        .conf()
        .set("spark.sql.session.timeZone", TypeSettings.times(settings).zone().getId());
    engine.spark().conf().set("spark.sql.variable.substitute", false);
    engine.sizeShufflesForAnyInput();
    UrlFunctions.register(engine.spark());
  }

  /** Throws a UserException unless the failure is one that nobody foresaw. */
  void execute(String statement) throws IOException {
    try (Commit commit = new Commit(abort)) {
      engine.describing("sql", () -> run(statement, commit));
      commit.publish(() -> {});
    } catch (Exception failure) {
      LoggerFactory.getLogger(SqlSession.class)
          .info(Secrets.mask(ExceptionUtils.getStackTrace(failure)));
      Optional<UserException> known =
          Optional.ofNullable(logs)
              .flatMap(InputView::failure)
              .or(() -> UserException.behind(failure))
              .or(() -> QueryErrors.explain(failure, new UserSql(statement), false))
              .or(() -> refusal(failure));
      if (known.isPresent()) {
        throw known.get();
      }
      throw failure;
    }
  }

  /** Iceberg refuses a wrong ALTER or CALL with one of Java's own exceptions. */
  private static Optional<UserException> refusal(Exception failure) {
    return failure instanceof IllegalArgumentException
            || failure instanceof UnsupportedOperationException
        ? Optional.of(
            UserException.usage(
                "The statement is refused: " + SparkMessages.tidy(failure.getMessage()),
                "Correct it."))
        : Optional.empty();
  }

  private boolean run(String statement, Commit commit) throws IOException {
    Staging staging =
        new PrintedOutput(console).staging(engine, new RerunRule("sql", RerunRule.Replace.ANY));
    commit.open(staging);
    addViews(statement);
    if (logs != null) {
      logs.begin(isQuery(statement) ? Optional.of(staging.workFolder()) : Optional.empty());
    }
    Dataset<Row> rows = engine.spark().sql(statement, parameters);
    if (!rows.schema().isEmpty()) {
      QueryOutput.checkStorable(rows.schema(), format);
      staging.write(engine, new Result(rows, format, List.of()));
    }
    if (logs != null) {
      logs.finish().forEach(console.err()::println);
    }
    return true;
  }

  private boolean isQuery(String statement) {
    try {
      return Statements.isQuery(engine.spark(), statement);
    } catch (AnalysisException invalid) {
      throw QueryErrors.wrong(invalid, new UserSql(statement));
    }
  }

  /** No file is read until a statement names its view. */
  void addViews(String statement) throws IOException {
    if (logs == null && hasInput() && Statements.mayName(statement, InputView.NAME)) {
      logs = InputView.create(engine, settings, console);
    }
    for (String view : List.copyOf(unreadViews.keySet())) {
      if (Statements.mayName(statement, view)) {
        FileListing files =
            FileListing.of(
                engine.storage(), List.of(requireNonNull(unreadViews.get(view))), "--view " + view);
        Views.load(engine, view, files, LineLimit.parse(LineLimit.DEFAULT, "input.max-line"))
            .createOrReplaceTempView(Schemas.quote(view));
        unreadViews.remove(view);
      }
    }
  }

  private boolean hasInput() {
    return !settings.texts(InputSettings.PATH).isEmpty();
  }

  /** Stops the Spark jobs that are running. Any thread may call it. */
  void cancel() {
    engine.context().cancelAllJobs();
  }

  /** The views, and the tables of every catalog that has settings. */
  List<String> relations() {
    List<String> names = new ArrayList<>(unreadViews.keySet());
    if (hasInput()) {
      names.add(InputView.NAME);
    }
    engine.spark().sql("SHOW VIEWS").collectAsList().forEach(view -> names.add(view.getString(1)));
    for (String catalog : TableName.catalogs(settings.spark())) {
      for (Row database :
          engine.spark().sql("SHOW NAMESPACES IN " + Schemas.quote(catalog)).collectAsList()) {
        String parent = catalog + "." + database.getString(0);
        engine
            .spark()
            .sql("SHOW TABLES IN " + Schemas.quote(catalog) + "." + database.getString(0))
            .collectAsList()
            .stream()
            .filter(table -> !table.getBoolean(2))
            .forEach(table -> names.add(parent + "." + table.getString(1)));
      }
    }
    return names;
  }

  /** The paths of all the fields of a view or a table. */
  Set<String> fieldsOf(String relation) throws IOException {
    addViews(relation);
    return Schemas.typesByPath(engine.spark().table(relation).schema()).keySet();
  }
}
