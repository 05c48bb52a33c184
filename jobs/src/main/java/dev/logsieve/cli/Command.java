package dev.logsieve.cli;

import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.plan.RunSettings;
import dev.logsieve.pipeline.scan.TypeSettings;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;

/**
 * A command: how it is typed, and what it does with the settings that result.
 *
 * @param operand what its one positional argument is called; empty if it has none
 * @param settings those that it has flags for, if they declare one
 */
record Command(String name, String help, String operand, List<Setting<?>> settings, Action action) {
  /** What a command does. */
  interface Action {
    void run(String operand, Settings settings, Console console, Abort abort) throws IOException;
  }

  static CommandSpec spec(String name, String help) {
    CommandSpec spec = CommandSpec.create().name(name).interpolateVariables(false);
    spec.usageMessage().description(help).width(100).sortOptions(false).abbreviateSynopsis(true);
    spec.addOption(
        OptionSpec.builder("-h", "--help").usageHelp(true).description("Show this help.").build());
    return spec;
  }

  CommandLine parser() {
    CommandSpec spec = spec(name, help);
    if (!operand.isEmpty()) {
      spec.addPositional(
          PositionalParamSpec.builder()
              .index("0")
              .arity("1")
              .required(true)
              .paramLabel(operand)
              .type(String.class)
              .build());
    }
    for (Setting.Flag flag : flags().keySet()) {
      OptionSpec.Builder option = OptionSpec.builder(flag.name()).description(flag.help());
      Class<?> type =
          flag.label().isEmpty() ? boolean.class : flag.repeats() ? String[].class : String.class;
      if (flag.label().equals("PATH")) {
        // The shell expands a glob that is not in quotes.
        option.arity("1..*");
      }
      spec.addOption(option.paramLabel(flag.label()).type(type).build());
    }
    spec.addOption(
        OptionSpec.builder("--config")
            .paramLabel("FILE")
            .type(String.class)
            .description("Settings in HOCON: a local file or a Hadoop URI.")
            .build());
    spec.addOption(
        OptionSpec.builder("--set")
            .paramLabel("KEY=VALUE")
            .type(String[].class)
            .description("One setting; the value is literal text. Repeats.")
            .build());
    return new CommandLine(spec);
  }

  /** Each flag, with the settings that it sets. Under run, --format sets one for each job. */
  private Map<Setting.Flag, List<Setting<?>>> flags() {
    Map<Setting.Flag, List<Setting<?>>> flags = new LinkedHashMap<>();
    Stream.concat(settings.stream(), Stream.of(RunSettings.VERBOSE))
        .distinct()
        .forEach(
            setting ->
                setting
                    .flag()
                    .ifPresent(
                        flag ->
                            flags.computeIfAbsent(flag, first -> new ArrayList<>()).add(setting)));
    return flags;
  }

  Settings settings(ParseResult parsed) {
    Map<String, List<String>> values = new TreeMap<>();
    for (Map.Entry<Setting.Flag, List<Setting<?>>> flagged : flags().entrySet()) {
      Setting.Flag flag = flagged.getKey();
      if (parsed.hasMatchedOption(flag.name())) {
        OptionSpec option = parsed.matchedOption(flag.name());
        List<String> given =
            flag.label().isEmpty()
                ? List.of(String.valueOf(option.<Boolean>getValue()))
                : option.originalStringValues();
        flagged.getValue().forEach(setting -> values.putAll(assignments(setting, flag, given)));
      }
    }
    if (values.containsKey(RunSettings.STRATEGY.key())) {
      values.put(RunSettings.AB_STRATEGIES.key(), List.of());
    }
    // Of two flags that exclude each other, each overrides the other's key in the settings file.
    List<List<String>> rivals =
        new ArrayList<>(
            List.of(List.of(TypeSettings.SCHEMA.key(), TypeSettings.SCHEMA_FILE.key())));
    JobCommands.TYPES.forEach(
        type -> rivals.add(List.of(type.output().folder().key(), type.output().table().key())));
    for (List<String> keys : rivals) {
      if (keys.stream().anyMatch(values::containsKey)) {
        keys.forEach(key -> values.putIfAbsent(key, List.of()));
      }
    }
    String file =
        parsed.hasMatchedOption("--config") ? parsed.matchedOption("--config").getValue() : null;
    return Commands.settings(
        file, List.of(parsed.matchedOptionValue("--set", new String[0])), values);
  }

  private static Map<String, List<String>> assignments(
      Setting<?> setting, Setting.Flag flag, List<String> given) {
    if (!setting.isFamily()) {
      return Map.of(setting.key(), given);
    }
    Map<String, List<String>> members = new TreeMap<>();
    for (String text : given) {
      String[] parts = text.split("=", 2);
      if (parts.length < 2
          || parts[1].isEmpty()
          || members.put(setting.key() + "." + parts[0], List.of(parts[1])) != null) {
        throw UserException.usage(
            flag.name() + " " + Messages.printable(text) + " is wrong.",
            "Give " + flag.label() + ", with each NAME once.");
      }
    }
    return members;
  }
}
