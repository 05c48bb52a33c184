package dev.logsieve.cli;

import dev.logsieve.compare.Compare;
import dev.logsieve.compare.history.History;
import dev.logsieve.generate.Generate;
import dev.logsieve.pipeline.error.ExitStatus;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.run.Console;
import dev.logsieve.run.JobKind;
import dev.logsieve.run.Pipeline;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** Every command. */
final class Commands {
  private static final List<Flag> RUNNING =
      List.of(Flag.DATE, Flag.STRATEGY, Flag.MAX_REJECTED, Flag.OVERWRITE, Flag.DRY_RUN);

  private Commands() {}

  static List<Command> topLevel() {
    return List.of(
        job(JobKind.INTERSECT, "Find what JSON lines share with a list of URLs."),
        job(JobKind.INGEST, "Turn JSON lines into typed Parquet, jsonl or csv."),
        job(JobKind.AGGREGATE, "Group, count and sum JSON lines."),
        new Command(
            "run",
            "Run every job that --config gives an output, from one read of the input.",
            "",
            all(List.of(Flag.INPUT, Flag.SCHEMA, Flag.format(List.of(JobKind.values()))), RUNNING),
            done((operand, settings, console) -> Pipeline.runAll(settings, console))),
        new Command(
            "history",
            "Compare strategies over the past runs that are published under DIR.",
            "DIR",
            List.of(Flag.report("history.report")),
            done((folder, settings, console) -> History.run(folder, settings, console.out()))),
        new Command(
            "schema",
            "Propose a --schema from a sample of the input.",
            "",
            List.of(Flag.INPUT, Flag.DATE),
            done(Commands::schema)),
        new Command(
            "generate",
            "Write seeded test data: crawled pages with a URL list, or an access log.",
            "crawl|access",
            List.of(
                Flag.output("generate.output"),
                Flag.of("--size", "generate.size", "SIZE", "How much, such as 10g. Default: 100m."),
                Flag.of(
                    "--seed",
                    "generate.seed",
                    "N",
                    "The same seed gives the same bytes. Default: 1."),
                Flag.of(
                    "--broken",
                    "generate.broken",
                    "SHARE",
                    "For access: the share of lines to cut short, such as 0.01."),
                Flag.of(
                    "--skew",
                    "generate.skew",
                    "SHARE",
                    "For access: the share of lines for one URL, such as 0.9.")),
            done((kind, settings, console) -> Generate.run(kind, settings, console.out()))),
        new Command(
            "demo",
            "Make a small data set, run the whole pipeline on it, and compare the strategies.",
            "",
            List.of(
                Flag.of(
                    "--output",
                    "demo.output",
                    "DIR",
                    "Where to put it all. Default: logsieve-demo.")),
            (operand, settings, console) -> Demo.run(settings, console)));
  }

  /** The commands below "compare". */
  static List<Command> comparisons() {
    List<Flag> comparing =
        List.of(
            Flag.report("compare.report"),
            Flag.of(
                "--arms",
                "compare.arms",
                "A,B",
                "Strategies, stock, stock-infer or named arms. Default: the strategies and stock."),
            Flag.of("--runs", "compare.runs", "N", "Timed rounds after the warm-up. Default: 5."),
            Flag.STRATEGY,
            Flag.DATE,
            Flag.MAX_REJECTED,
            Flag.OVERWRITE,
            Flag.DRY_RUN);
    return Stream.of(JobKind.values())
        .map(
            kind ->
                new Command(
                    Messages.label(kind),
                    "Compare ways to run " + Messages.label(kind) + ".",
                    "",
                    all(described(kind), comparing),
                    (operand, settings, console) -> Compare.run(kind, settings, console)))
        .toList();
  }

  private static Command job(JobKind kind, String help) {
    return new Command(
        Messages.label(kind),
        help,
        "",
        all(all(described(kind), List.of(Flag.output(kind.key("output")))), RUNNING),
        done((operand, settings, console) -> Pipeline.run(settings, List.of(kind), console)));
  }

  private static List<Flag> described(JobKind kind) {
    return all(all(List.of(Flag.INPUT), Flag.of(kind)), List.of(Flag.format(List.of(kind))));
  }

  private static void schema(String operand, Settings settings, Console console)
      throws IOException {
    InputSettings input = InputSettings.read(settings);
    settings.check();
    console.out().println(input.proposeSchema(Storage.configured(settings.spark())));
  }

  private static List<Flag> all(List<Flag> some, List<Flag> more) {
    return Stream.concat(some.stream(), more.stream()).toList();
  }

  /** Work that either succeeds or throws. */
  private interface Work {
    void run(String operand, Settings settings, Console console) throws IOException;
  }

  private static Command.Action done(Work work) {
    return (operand, settings, console) -> {
      work.run(operand, settings, console);
      return ExitStatus.DONE;
    };
  }
}
