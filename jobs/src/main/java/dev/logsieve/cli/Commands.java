package dev.logsieve.cli;

import dev.logsieve.compare.Compare;
import dev.logsieve.compare.history.History;
import dev.logsieve.generate.Generate;
import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.engine.YarnDriver;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.plan.Request;
import dev.logsieve.pipeline.scan.TypeSettings;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.pipeline.settings.SettingsLoader;
import dev.logsieve.query.SqlCommand;
import dev.logsieve.reader.schema.SchemaProposal;
import dev.logsieve.table.Maintain;
import dev.logsieve.table.Status;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;
import org.jspecify.annotations.Nullable;

/** Every command, and so every setting. */
public final class Commands {
  private Commands() {}

  static List<Command> topLevel() {
    List<Command> commands =
        new ArrayList<>(JobCommands.TYPES.stream().map(Commands::job).toList());
    commands.addAll(
        List.of(
            new Command(
                "run",
                "Run every job that --config gives an output, from one read of the input.",
                "",
                ListUtils.union(sharedByJobs(), JobCommands.FOR_PUBLISHING),
                (operand, settings, console, abort) ->
                    JobCommands.runAll(settings, console, abort)),
            new Command(
                "sql",
                "Run any Spark SQL statements, or open a shell.",
                "",
                SqlCommand.SETTINGS,
                (operand, settings, console, abort) -> SqlCommand.run(settings, console, abort)),
            new Command(
                "status",
                "Say whether a table is healthy, and what to do if it is not.",
                "TABLE",
                Status.GROUP.settings(),
                withoutSpark(
                    (table, settings, console, abort) -> Status.run(table, settings, console))),
            new Command(
                "maintain",
                "Compact a table, and remove its old snapshots and orphan files.",
                "TABLE",
                Maintain.SETTINGS,
                Maintain::run),
            new Command(
                "history",
                "Compare strategies over the past runs that are published under DIR, or in a"
                    + " table.",
                "DIR|TABLE",
                History.GROUP.settings(),
                withoutSpark(
                    (folder, settings, console, abort) ->
                        History.run(folder, settings, console.out(), abort))),
            new Command(
                "schema",
                "Propose a --schema from a sample of the input.",
                "",
                ListUtils.union(TypeSettings.FOR_PROPOSAL, List.of(JobType.DATE)),
                withoutSpark(Commands::schema)),
            new Command(
                "generate",
                "Write seeded test data: crawled pages with a URL list, an access log, or nested"
                    + " events.",
                "crawl|access|events",
                Generate.GROUP.settings(),
                withoutSpark(
                    (kind, settings, console, abort) ->
                        Generate.run(kind, settings, console.out(), abort))),
            new Command(
                "demo",
                "Make 512 MiB of data, run every job on it, and compare the strategies.",
                "",
                Demo.GROUP.settings(),
                (operand, settings, console, abort) -> Demo.run(settings, console, abort))));
    return commands;
  }

  /** The commands below "compare". */
  static List<Command> comparisons() {
    return JobCommands.TYPES.stream()
        .map(
            type ->
                new Command(
                    type.name(),
                    "Compare ways to run " + type.name() + ".",
                    "",
                    ListUtils.union(Request.declarations(List.of(type)), Compare.GROUP.settings()),
                    (operand, settings, console, abort) ->
                        Compare.run(type, settings, console, abort)))
        .toList();
  }

  private static Command job(JobType type) {

    List<Setting<?>> settings = new ArrayList<>(Request.declarations(List.of(type)));
    settings.addAll(1, List.of(type.output().folder(), type.output().table()));
    settings.addAll(type.output().checks().all());
    settings.addAll(JobCommands.FOR_PUBLISHING);
    return new Command(
        type.name(),
        type.help(),
        "",
        settings,
        (operand, given, console, abort) -> JobCommands.runOne(type, given, console, abort));
  }

  /** The settings that have a flag under run: the shared ones, and --format. */
  private static List<Setting<?>> sharedByJobs() {
    return Request.declarations(JobCommands.TYPES).stream()
        .filter(
            setting ->
                setting.key().endsWith(".format")
                    || JobCommands.TYPES.stream()
                        .noneMatch(kind -> setting.key().startsWith(kind.name() + ".")))
        .toList();
  }

  /** The settings of all commands, since one file may serve several. */
  static List<Setting<?>> known() {
    return Stream.concat(topLevel().stream(), comparisons().stream())
        .flatMap(command -> command.settings().stream())
        .distinct()
        .toList();
  }

  /** Loads settings over the defaults. The arguments are those of {@link SettingsLoader#load}. */
  public static Settings settings(
      @Nullable String file, List<String> assignments, Map<String, List<String>> flags) {
    return SettingsLoader.load(known(), file, assignments, flags);
  }

  private static void schema(String operand, Settings settings, Console console, Abort abort)
      throws IOException {
    settings.check(TypeSettings.FOR_PROPOSAL);
    SchemaProposal proposal = TypeSettings.propose(settings);
    console.out().println(proposal.ddl());
    console.err().println(proposal.extent() + proposal.describeNotes());
  }

  private static Command.Action withoutSpark(Command.Action work) {
    return (operand, settings, console, abort) -> {
      YarnDriver.register();
      work.run(operand, settings, console, abort);
    };
  }
}
