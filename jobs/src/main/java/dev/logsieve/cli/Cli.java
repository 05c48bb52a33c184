package dev.logsieve.cli;

import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.engine.YarnDriver;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.error.ExitStatus;
import dev.logsieve.pipeline.error.Failure;
import dev.logsieve.pipeline.execution.report.Versions;
import dev.logsieve.pipeline.plan.RunSettings;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.pipeline.spark.SparkEvents;
import dev.logsieve.reader.error.Secrets;
import dev.logsieve.reader.error.UserException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.config.Configurator;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Runs one command line, and turns whatever goes wrong into a message and an exit status. */
public final class Cli {
  private final Console console;
  private final Abort abort;
  private final Map<CommandLine, Command> commands = new HashMap<>();
  private boolean verbose;

  private Cli(Console console, Abort abort) {
    this.abort = abort;
    this.console = console;
  }

  /** Empty on success. A failure's message has been printed. */
  public static Optional<Failure> run(Console console, Abort abort, String... arguments) {
    Cli cli = new Cli(console, abort);
    Failure failure;
    try {
      cli.execute(arguments);
      return Optional.empty();
    } catch (Throwable thrown) {
      failure = Failure.of(thrown);
      if (cli.verbose && failure.status() == ExitStatus.UNEXPECTED) {
        console.err().print(Secrets.mask(ExceptionUtils.getStackTrace(thrown)));
      }
    }

    String message = failure.message();
    abort.unlessAborted(() -> console.err().println("logsieve: " + message));
    return Optional.of(failure);
  }

  private void execute(String... arguments) throws IOException {
    ParseResult parsed = parse(arguments);
    if (parsed.isVersionHelpRequested()) {
      console.out().println("logsieve " + Versions.logsieve());
      return;
    }
    while (parsed.hasSubcommand()) {
      parsed = parsed.subcommand();
    }
    CommandLine chosen = parsed.commandSpec().commandLine();
    if (parsed.isUsageHelpRequested()) {
      console.out().print(chosen.getUsageMessage(CommandLine.Help.Ansi.OFF));
      return;
    }
    Command command = commands.get(chosen);
    if (command == null) {
      throw UserException.usage(
          "A command is missing.",
          chosen.getUsageMessage(CommandLine.Help.Ansi.OFF).stripTrailing());
    }
    SparkEvents.startLogging();
    // On a cluster the driver's log is the container's own file, and it is all that operators have.
    if (!YarnDriver.isThisJvm()) {
      Configurator.setRootLevel(Level.OFF);
      Configurator.setLevel("dev.logsieve", Level.WARN);
    }
    Settings settings = command.settings(parsed);
    verbose = settings.find(RunSettings.VERBOSE).orElse(false);
    if (verbose) {
      Configurator.setRootLevel(Level.INFO);
      Configurator.setLevel("dev.logsieve", Level.INFO);
    }
    command.action().run(parsed.matchedPositionalValue(0, ""), settings, console, abort);
  }

  private ParseResult parse(String... arguments) {
    CommandSpec root = Command.spec("logsieve", "Batch jobs on JSON-lines logs, on Apache Spark.");
    root.addOption(
        OptionSpec.builder("--version").versionHelp(true).description("Show the version.").build());
    CommandLine parser = withCommands(root, Commands.topLevel());
    CommandSpec compare =
        Command.spec(
            "compare", "Run one job in several ways, check that they agree, and time them.");
    parser.addSubcommand(withCommands(compare, Commands.comparisons()));
    try {
      // A field may well be called @timestamp.
      return parser.setExpandAtFiles(false).parseArgs(arguments);
    } catch (ParameterException wrong) {
      String similar =
          wrong instanceof CommandLine.UnmatchedArgumentException unmatched
                  && !unmatched.getSuggestions().isEmpty()
              ? "Did you mean " + String.join(" or ", unmatched.getSuggestions()) + "? "
              : "";
      throw UserException.usage(
          // Such as the value in "--set query.params.salt VALUE".
          wrong instanceof CommandLine.UnmatchedArgumentException extra
                  && !extra.isUnknownOption()
                  && ArrayUtils.contains(arguments, "--set")
              ? "An argument belongs to no flag. It is not shown, as it may be a secret; --set"
                  + " takes KEY=VALUE as one argument."
              : String.valueOf(wrong.getMessage()),
          similar + "See " + wrong.getCommandLine().getCommandSpec().qualifiedName() + " --help.");
    }
  }

  private CommandLine withCommands(CommandSpec parent, List<Command> children) {
    CommandLine parser = new CommandLine(parent);
    for (Command command : children) {
      CommandLine child = command.parser();
      commands.put(child, command);
      parser.addSubcommand(child);
    }
    return parser;
  }
}
