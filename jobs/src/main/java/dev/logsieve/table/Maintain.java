package dev.logsieve.table;

import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.expression.Expressions;
import dev.logsieve.pipeline.output.table.TableName;
import dev.logsieve.pipeline.output.table.Upkeep;
import dev.logsieve.pipeline.plan.RunSettings;
import dev.logsieve.pipeline.scan.TypeSettings;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.SettingGroup;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Values;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.rows.FieldPath;
import dev.logsieve.reader.rows.Schemas;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.collections4.ListUtils;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The maintain command. */
public final class Maintain {
  private static final SettingGroup GROUP = new SettingGroup();
  private static final Setting<Optional<Duration>> KEEP =
      GROUP
          .optional("maintain.keep", Values::duration)
          .check(
              (keep, others) -> {
                // Whoever types 6m means months.
                if (keep.filter(age -> age.toDays() < 1).isPresent()) {
                  throw new IllegalArgumentException("must be at least 1d; m stands for minutes");
                }
              })
          .flag(
              "--keep", "AGE", "Delete the rows, rejects and records that are older, such as 30d.")
          .leavesResultAlone();
  private static final Setting<Optional<FieldPath>> TIME_COLUMN =
      GROUP
          .optional("maintain.time-column", Maintain::column)
          .check(
              (column, others) -> {
                if (column.isPresent() && others.get(KEEP).isEmpty()) {
                  throw new IllegalArgumentException("says how --keep ages the rows; add --keep");
                }
              })
          .flag("--time-column", "NAME", "Age the rows by this column. Default: load_date.")
          .leavesResultAlone();
  private static final Setting<Optional<Duration>> KEEP_HISTORY =
      GROUP
          .optional("maintain.keep-history", Values::duration)
          .flag(
              "--keep-history",
              "AGE",
              "How long old snapshots stay. With 0, no file keeps a deleted row. Default: the"
                  + " table's setting.")
          .leavesResultAlone();
  private static final Setting<StructType> RETYPE =
      GROUP
          .custom(
              "maintain.retype",
              (texts, others) ->
                  texts.isEmpty() ? new StructType() : Schemas.parse(SettingGroup.joined(texts)))
          .repeatingFlag(
              "--retype",
              "DDL",
              "Change or add a column, such as 'cost DOUBLE', and fill it from its old values and"
                  + " _rescued.")
          .leavesResultAlone();

  public static final List<Setting<?>> SETTINGS =
      ListUtils.union(
          GROUP.settings(), ListUtils.union(TypeSettings.FOR_TIMES, List.of(RunSettings.DRY_RUN)));

  private Maintain() {}

  private static FieldPath column(String text) {
    List<FieldPath> paths = Expressions.paths(text);
    if (paths.size() != 1) {
      throw Values.wrong(text, "the name of one column");
    }
    return paths.get(0);
  }

  public static void run(String table, Settings settings, Console console, Abort abort)
      throws IOException {
    settings.check(SETTINGS);
    TableName name = TableOperand.parse(table, settings);
    Upkeep upkeep =
        new Upkeep(
            settings.get(KEEP),
            settings.get(TIME_COLUMN),
            settings.get(KEEP_HISTORY),
            settings.get(RETYPE),
            TypeSettings.times(settings),
            settings.get(RunSettings.DRY_RUN));
    AtomicReference<@Nullable Engine> started = new AtomicReference<>();
    try {
      name.maintain(
          upkeep,
          Storage.configured(settings.spark()),
          () -> {
            Engine engine =
                Engine.start(TableName.settingsForSql(settings.spark()), List.of(), abort);
            started.set(engine);
            engine.spark().conf().set("spark.sql.variable.substitute", false);
            engine.sizeShufflesForAnyInput();
            abort.publishesAsItGoes();
            return engine;
          },
          console.out()::println);
    } finally {
      Optional.ofNullable(started.get()).ifPresent(Engine::close);
    }
  }
}
