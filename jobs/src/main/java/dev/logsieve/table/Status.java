package dev.logsieve.table;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.console.TextTable;
import dev.logsieve.pipeline.error.ExitStatus;
import dev.logsieve.pipeline.expression.Expressions;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.pipeline.output.record.TableStatus;
import dev.logsieve.pipeline.output.table.TableName;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.SettingGroup;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.error.Values;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.rows.FieldPath;
import dev.logsieve.reader.rows.Schemas;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** The status command: whether a table is healthy, and what to do if it is not. */
public final class Status {
  private static final int NAMES_SHOWN = 20;

  private enum Format {
    TEXT,
    JSON
  }

  public static final SettingGroup GROUP = new SettingGroup();
  private static final Setting<Optional<Duration>> MAX_AGE =
      GROUP
          .optional("status.max-age", Values::duration)
          .flag(
              "--max-age",
              "AGE",
              "End with status 5 if no row was loaded within this time, such as 2h.")
          .leavesResultAlone();
  private static final Setting<Format> FORMAT =
      GROUP
          .choice("status.format", Format.TEXT)
          .flag("--format", "NAME", "text (default) or json.")
          .leavesResultAlone();

  private final TableName name;
  private final TableStatus status;
  private final Map<String, DataType> types;
  private final PrintStream out;

  private Status(TableName name, TableStatus status, PrintStream out) {
    this.name = name;
    this.status = status;
    this.types = Schemas.typesByPath(status.columns());
    this.out = out;
  }

  public static void run(String table, Settings settings, Console console) throws IOException {
    settings.check(GROUP.settings());
    TableName name = TableOperand.parse(table, settings);
    Status status =
        new Status(name, name.status(Storage.configured(settings.spark())), console.out());
    List<String> problems =
        status.problems(settings.get(MAX_AGE), SettingGroup.joined(settings.texts(MAX_AGE)));
    if (settings.get(FORMAT) == Format.JSON) {
      status.printJson(problems);
    } else {
      status.printText(problems);
    }
    if (!problems.isEmpty()) {
      throw new UserException(
          UserException.Kind.NEEDS_ATTENTION,
          name + " is not healthy.",
          String.join(" ", problems));
    }
  }

  private List<String> problems(Optional<Duration> maxAge, String typedAge) {
    List<String> problems = new ArrayList<>();
    if (status.lastStatus() != 0
        && (status.lastStatus() != ExitStatus.NEEDS_ATTENTION.code()
            || status.heldFiles().isEmpty())) {
      problems.add("The last run failed with status " + status.lastStatus() + ".");
    }
    if (!status.heldFiles().isEmpty()) {
      problems.add("Held back: " + Messages.count(status.heldFiles().size(), "file") + ".");
    }
    if (maxAge
        .filter(age -> status.lastLoad().filter(Instant.now().minus(age)::isBefore).isEmpty())
        .isPresent()) {
      problems.add("No row was loaded within " + typedAge + ".");
    }
    return problems;
  }

  private void printJson(List<String> problems) {
    ObjectNode json =
        Json.object().put("table", name.toString()).put("healthy", problems.isEmpty());
    json.set("problems", Json.tree(problems));
    json.put("last_load", status.lastLoad().map(Instant::toString).orElse(null));
    json.put("last_nothing_new", status.lastIdle().map(Instant::toString).orElse(null));
    json.set("held_files", Json.tree(status.heldFiles()));
    json.set("waiting_files", Json.tree(status.waitingFiles()));
    json.set("newest_columns", Json.tree(status.newestColumns()));
    json.set("rescued_fields", Json.tree(status.rescuedFields().keySet()));
    json.set("damaged_records", Json.tree(status.damagedRecords()));
    json.set("runs", Json.tree(status.runs()));
    out.println(json);
  }

  private void printText(List<String> problems) {
    out.println(
        name
            + (problems.isEmpty()
                ? " is healthy."
                : " is not healthy. " + String.join(" ", problems)));
    out.println(
        status
                .lastLoad()
                .map(time -> "Rows were last loaded at " + seconds(time.toString()) + ".")
                .orElse("No load of any row is on record.")
            + status
                .lastIdle()
                .map(time -> " A run last found nothing new at " + seconds(time.toString()) + ".")
                .orElse(""));
    printRuns();
    section(
        "Held back",
        status.heldFiles(),
        "Fix the cause that the load has named. Or add one of these to the load's own command. The"
            + " first replaces the rows of an edited file, the second gives up its unread records,"
            + " and both take a glob:",
        status.heldFiles().stream()
            .limit(1)
            .flatMap(file -> Stream.of("--reload " + quoted(file), "--mark-loaded " + quoted(file)))
            .toList());
    section(
        "Waiting, as they are not whole yet",
        status.waitingFiles(),
        "The next load takes the rest. To give one up, add this to the load's own command:",
        status.waitingFiles().stream()
            .limit(1)
            .map(file -> "--mark-loaded " + quoted(StringUtils.substringBefore(file, "!/")))
            .toList());
    section(
        "Newest columns",
        status.newestColumns(),
        "To remove one, add --drop to the load, and run these with the load's --config:",
        List.of(
            "logsieve sql --sql 'ALTER TABLE " + name + " DROP COLUMN NAME'",
            "logsieve maintain " + name + " --keep-history 0"));
    section(
        "Fields that are being rescued",
        status.rescuedFields().entrySet().stream()
            .map(field -> field.getKey() + " " + problem(field.getKey(), field.getValue()))
            .toList(),
        "Choose a type that takes the values, and run this with the load's --config:",
        status.rescuedFields().entrySet().stream()
            .limit(NAMES_SHOWN)
            .map(
                field ->
                    "logsieve maintain "
                        + name
                        + " --retype "
                        + quoted(widerDdl(field.getKey(), field.getValue())))
            .toList());
    section(
        "Damaged records",
        status.damagedRecords(),
        "Restore or delete them. Until then, their runs are shown only in part.",
        List.of());
  }

  private void printRuns() {
    List<List<String>> table = new ArrayList<>();
    table.add(List.of("started", "status", "rows", "rejected", "rescued", "cause"));
    for (TableStatus.Run run : status.runs()) {
      table.add(
          List.of(
              seconds(run.started()),
              String.valueOf(run.status()),
              Messages.number(run.rows()),
              Messages.number(run.rejected()),
              Messages.number(run.rescued()),
              run.message().lines().findFirst().orElse("")));
    }
    out.println("\n" + TextTable.of(table));
    status.runs().stream()
        .filter(run -> !run.message().isEmpty())
        .filter(
            run ->
                run.status() != ExitStatus.NEEDS_ATTENTION.code() || !status.heldFiles().isEmpty())
        .limit(1)
        .forEach(
            run ->
                out.print(
                    "\nThe run of "
                        + seconds(run.started())
                        + " said:\n"
                        + run.message().indent(2)));
  }

  private static String seconds(String time) {
    return time.replaceFirst("\\.\\d+Z", "Z");
  }

  private void section(String title, List<String> items, String advice, List<String> commands) {
    if (!items.isEmpty()) {
      out.println("\n" + title + ":");
      items.stream()
          .limit(NAMES_SHOWN)
          .forEach(item -> out.println("  " + Messages.printable(item)));
      if (items.size() > NAMES_SHOWN) {
        out.println("  and " + Messages.number(items.size() - NAMES_SHOWN) + " more");
      }
      out.println(advice);
      commands.forEach(command -> out.println("  " + command));
    }
  }

  private String problem(String path, TableStatus.Rescued cause) {
    return switch (cause) {
      case NO_COLUMN -> "has no column";
      case MISFIT -> "has values that do not fit " + requireNonNull(types.get(path)).sql();
      case UNFILLED -> "has values that its column lacks";
    };
  }

  private String widerDdl(String path, TableStatus.Rescued cause) {
    DataType type = types.getOrDefault(path, DataTypes.StringType);
    return Schemas.ddl(
        (StructType)
            around(
                status.columns(),
                Expressions.paths(path).get(0).keys(),
                cause == TableStatus.Rescued.MISFIT ? wider(type) : type));
  }

  /** Whole numbers most often turn out to have fractions. Text takes anything. */
  private static DataType wider(DataType type) {
    return List.of(DataTypes.IntegerType, DataTypes.LongType).contains(type)
        ? DataTypes.DoubleType
        : DataTypes.StringType;
  }

  /** The way to one field, through the arrays and maps that the stored type has on that way. */
  private static DataType around(DataType stored, List<String> keys, DataType field) {
    if (keys.isEmpty()) {
      return field;
    }
    if (stored instanceof ArrayType array) {
      return DataTypes.createArrayType(around(array.elementType(), keys, field));
    }
    if (stored instanceof MapType map) {
      return DataTypes.createMapType(map.keyType(), around(map.valueType(), keys, field));
    }
    DataType inner =
        stored instanceof StructType struct
            ? new FieldPath(keys.subList(0, 1)).findIn(struct).orElse(DataTypes.NullType)
            : DataTypes.NullType;
    return new StructType().add(keys.get(0), around(inner, keys.subList(1, keys.size()), field));
  }

  /** For a shell. */
  private static String quoted(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }
}
