package dev.logsieve.query;

import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.engine.YarnDriver;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.output.table.TableName;
import dev.logsieve.pipeline.output.write.OutputFormat;
import dev.logsieve.pipeline.plan.RunSettings;
import dev.logsieve.pipeline.scan.TypeSettings;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.SettingGroup;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.pipeline.settings.TextFile;
import dev.logsieve.pipeline.spark.Statements;
import dev.logsieve.reader.error.UserException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;

/** The sql command: any statements, from a flag, a file, stdin or a shell. */
public final class SqlCommand {
  private static final SettingGroup GROUP = new SettingGroup();
  private static final Setting<Optional<String>> FILE =
      GROUP
          .custom(
              "sql.file",
              (texts, others) ->
                  SettingGroup.single(texts).map(name -> TextFile.read(name, others)))
          .flag("--sql-file", "FILE", "The statements, in a local file or at a Hadoop URI.")
          .leavesResultAlone();
  private static final Setting<Optional<String>> STATEMENTS =
      GROUP
          .optional("sql.statements", text -> text)
          .verbatim()
          .check(
              (text, others) -> {
                if (text.isPresent() && others.get(FILE).isPresent()) {
                  throw new IllegalArgumentException("give only one of --sql and --sql-file");
                }
              })
          .flag(
              "--sql",
              "TEXT",
              "Statements, separated by ;. Without it or a file, they come from stdin.")
          .leavesResultAlone();
  private static final Setting<OutputFormat> FORMAT =
      GROUP
          .choice("sql.format", OutputFormat.TABLE)
          .check(
              (format, others) -> {
                if (!List.of(OutputFormat.TABLE, OutputFormat.CSV, OutputFormat.JSONL)
                    .contains(format)) {
                  throw new IllegalArgumentException("choose table, csv or jsonl");
                }
                if (format != OutputFormat.TABLE && YarnDriver.isThisJvm()) {
                  throw new IllegalArgumentException(
                      "in cluster mode, only a table can be printed; submit in client mode");
                }
              })
          .flag("--format", "NAME", "table (default), csv or jsonl.")
          .leavesResultAlone();

  /**
   * What every statement needs. The settings of the input are checked when one names the view logs.
   */
  private static final List<Setting<?>> OWN =
      Stream.of(
              GROUP.settings(),
              TypeSettings.FOR_TIMES,
              List.<Setting<?>>of(QueryJob.VIEWS, JobType.DATE))
          .flatMap(List::stream)
          .toList();

  public static final List<Setting<?>> SETTINGS = ListUtils.union(OWN, InputView.SETTINGS);

  private SqlCommand() {}

  @SuppressWarnings(
      "SystemConsoleNull") // On JDK 17, 21 and 25 it is null unless there is a terminal.
  public static void run(Settings settings, Console console, Abort abort) throws IOException {
    settings.check(ListUtils.union(OWN, List.of(RunSettings.DRY_RUN)));
    if (settings.get(RunSettings.DRY_RUN)) {
      throw UserException.usage(
          "sql has no dry run, and the settings ask for one.",
          "Set dry-run to false. EXPLAIN shows the plan of a statement.");
    }
    Optional<String> given = settings.get(STATEMENTS).or(() -> settings.get(FILE));
    if (given.isEmpty() && YarnDriver.isThisJvm()) {
      throw UserException.usage("In cluster mode there is no stdin.", "Give --sql or --sql-file.");
    }
    boolean isShell = given.isEmpty() && System.console() != null;
    List<String> statements =
        isShell
            ? List.of()
            : Statements.split(given.isPresent() ? given.get() : TextFile.read(System.in)).all();
    if (!isShell && statements.isEmpty()) {
      throw UserException.usage(
          "There is no statement.", "Give some with --sql, --sql-file or stdin.");
    }
    try (Engine engine =
        Engine.start(TableName.settingsForSql(settings.spark()), List.of(), abort)) {
      abort.publishesAsItGoes();
      SqlSession session = new SqlSession(engine, settings, settings.get(FORMAT), console, abort);
      if (isShell) {
        new SqlShell(session, console).run();
      }
      for (int index = 0; index < statements.size(); index++) {
        try {
          session.execute(statements.get(index));
        } catch (UserException failure) {
          String place =
              statements.size() == 1
                  ? ""
                  : "Statement "
                      + (index + 1)
                      + " of "
                      + statements.size()
                      + " failed, and no later one ran. ";
          throw failure.edited(message -> place + message);
        }
      }
    }
  }
}
