package dev.logsieve.query;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.expression.Expressions;
import dev.logsieve.pipeline.job.Inputs;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.job.JobPlan;
import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.job.OutputSettings;
import dev.logsieve.pipeline.job.Parameters;
import dev.logsieve.pipeline.output.write.OutputFormat;
import dev.logsieve.pipeline.output.write.PartitionFolder;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.pipeline.scan.TypeSettings;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.SettingGroup;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.pipeline.settings.TextFile;
import dev.logsieve.pipeline.spark.Statements;
import dev.logsieve.pipeline.url.UrlFunctions;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.LineLimit;
import dev.logsieve.reader.rows.FolderColumns;
import dev.logsieve.reader.rows.Schemas;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.function.Uncheck;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructField;

/** The user's own SQL or class over the typed records. */
public record QueryJob(
    String name,
    Settings settings,
    TypeSettings types,
    UserCode code,
    Parameters parameters,
    Map<String, String> views,
    List<String> partitions,
    OutputFormat format,
    boolean isTable)
    implements Job {
  private static final SettingGroup GROUP = new SettingGroup();
  private static final OutputSettings OUTPUT = OutputSettings.of("query", true);

  private static final Setting<Optional<String>> SQL_FILE =
      GROUP
          .custom(
              "query.sql-file",
              (texts, others) ->
                  SettingGroup.single(texts).map(name -> TextFile.read(name, others)))
          .flag("--sql-file", "FILE", "The SQL, in a local file or at a Hadoop URI.")
          .leavesResultAlone();

  private static final Setting<Optional<UserClass>> CLASS =
      GROUP
          .optional("query.class", UserClass::load)
          .flag("--class", "NAME", "A Function<Dataset<Row>, Dataset<Row>>, in place of SQL.")
          .shapesResult(found -> found.map(UserClass::name).orElse(""));

  private static final Setting<UserCode> SQL =
      GROUP
          .custom("query.sql", QueryJob::code)
          .verbatim()
          .flag("--sql", "TEXT", "One Spark SQL query over the view logs.")
          .shapesResult(code -> code instanceof UserSql sql ? sql.text().strip() : "");

  private static final Setting<Map<String, String>> PARAMS =
      Parameters.declare(GROUP, "query.params");

  static final Setting<Map<String, String>> VIEWS =
      GROUP
          .family(Views.KEY)
          .check((views, others) -> Views.checkNames(views.keySet()))
          .repeatingFlag(
              "--view",
              "NAME=PATH",
              "A view of Parquet, or of a CSV or TSV file with a header. Repeats.")
          .leavesResultAlone();

  private static final Setting<List<String>> PARTITION_BY =
      GROUP
          .custom(
              "query.partition-by",
              (texts, others) -> Expressions.names(SettingGroup.joined(texts)))
          .check(
              (names, others) -> {
                if (!names.isEmpty() && OUTPUT.isPrinted(others)) {
                  throw new IllegalArgumentException(
                      "a printed result has no folders; give --output");
                }
              })
          .check(
              (names, others) ->
                  names.forEach(
                      name ->
                          PartitionFolder.checkName(
                              name, others.find(OUTPUT.folder()).orElse("/"))))
          .flag(
              "--partition-by", "COLUMNS", "Columns of the result that become Hive-style folders.")
          .shapesResult(names -> String.join(", ", names));

  private static final Setting<OutputFormat> FORMAT =
      OUTPUT.format(GROUP, (chosen, others) -> OutputFormat.forSeveralColumns(chosen));

  /** The keys of which exactly one says what to run. */
  public static final Set<String> CODE_KEYS = Set.of(SQL.key(), SQL_FILE.key(), CLASS.key());

  public static final JobType TYPE =
      new JobType(
          "query",
          "Run your own Spark SQL or class over the records.",
          false,
          SettingGroup.all(TypeSettings.GROUP, GROUP),
          OUTPUT,
          List.of(),
          QueryJob::named);

  /** A run may have several queries, each under a name of its own. */
  private static QueryJob named(String name, Settings settings) {
    return new QueryJob(
        name,
        settings,
        TypeSettings.of(settings),
        settings.get(SQL),
        new Parameters(settings.get(JobType.DATE), settings.get(PARAMS)),
        settings.get(VIEWS),
        settings.get(PARTITION_BY),
        settings.get(FORMAT),
        OUTPUT.isTable(settings));
  }

  private static UserCode code(List<String> texts, Settings others) {
    List<UserCode> given = new ArrayList<>();
    SettingGroup.single(texts).map(UserSql::new).ifPresent(given::add);
    others.get(SQL_FILE).map(UserSql::new).ifPresent(given::add);
    others.get(CLASS).ifPresent(given::add);
    if (given.size() != 1) {
      throw new IllegalArgumentException("give exactly one of --sql, --sql-file and --class");
    }
    if (given.get(0) instanceof UserClass && others.get(InputSettings.PATH).isEmpty()) {
      throw new IllegalArgumentException("a class takes the logs; give --input");
    }
    return given.get(0);
  }

  /** Whether the settings have SQL that cannot name the view logs. */
  public static boolean ignoresInput(Settings settings) {
    try {
      Optional<String> sql =
          SettingGroup.single(settings.texts(SQL))
              .or(() -> settings.find(SQL_FILE).flatMap(text -> text));
      return sql.filter(text -> !Statements.mayName(text, "logs")).isPresent();
    } catch (IllegalArgumentException forTheSettingsToReport) {
      return false;
    }
  }

  /**
   * The result over some records, which have every column of the schema. It changes the session's
   * settings for good.
   */
  public Result over(Engine engine, Inputs inputs, Dataset<Row> logs) {
    engine.spark().conf().set("spark.sql.session.timeZone", types.times().zone().getId());
    parameters.hideFromEvents(engine.spark());
    // A class finds each parameter by its name and by its key.
    parameters
        .values()
        .forEach((key, value) -> engine.spark().conf().set("logsieve." + key, value.toString()));
    parameters
        .named()
        .forEach(
            (key, value) ->
                engine.spark().conf().set("logsieve." + PARAMS.key() + "." + key, value));
    UrlFunctions.register(engine.spark());
    if (hasInput()) {
      logs.createOrReplaceTempView("logs");
    }
    LineLimit maxLine = InputSettings.of(settings).records().maxLine();
    views.forEach(
        (view, path) ->
            Uncheck.get(
                    () -> Views.load(engine, view, inputs.other(Views.input(view, path)), maxLine))
                .createOrReplaceTempView(Schemas.quote(view)));
    Dataset<Row> rows = code.apply(logs, parameters);
    QueryOutput.checkColumns(rows.schema(), this);
    return new Result(rows, format, partitions);
  }

  /** Without an input, there is no view logs. */
  boolean hasInput() {
    return !settings.get(InputSettings.PATH).isEmpty();
  }

  @Override
  public List<Inputs.Other> otherInputs() {
    return views.entrySet().stream()
        .map(view -> Views.input(view.getKey(), view.getValue()))
        .toList();
  }

  @Override
  public boolean isRounded(StructField column) {
    return Schemas.isFloating(column.dataType());
  }

  @Override
  public Optional<UserException> explain(Throwable failure) {
    return QueryErrors.explain(failure, code, parameters.hasSecrets());
  }

  @Override
  public String censor(String plan) {
    return parameters.censor(plan);
  }

  @Override
  public FolderColumns folderColumns() {
    return types.folders();
  }

  @Override
  public JobPlan plan(JobContext context) throws IOException {
    return new QueryPlan(this, context);
  }

  @Override
  public JobType type() {
    return TYPE;
  }
}
