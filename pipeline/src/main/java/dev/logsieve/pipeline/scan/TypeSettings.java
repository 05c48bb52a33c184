package dev.logsieve.pipeline.scan;

import static java.util.stream.Collectors.joining;

import dev.logsieve.pipeline.expression.Expressions;
import dev.logsieve.pipeline.expression.NamedTerm;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.SettingGroup;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.error.Values;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.reader.rows.ColumnProjection;
import dev.logsieve.reader.rows.FolderColumns;
import dev.logsieve.reader.rows.SchemaProposal;
import dev.logsieve.reader.rows.Schemas;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;

/**
 * The settings under {@code input} that give a job typed fields. The schema has the folder columns
 * too.
 */
public record TypeSettings(StructType schema, FolderColumns folders, TimeFormat times) {
  public static final SettingGroup GROUP = new SettingGroup();

  private static final Setting<StructType> SCHEMA =
      GROUP
          .custom("input.schema", TypeSettings::schema)
          .flag("--schema", "DDL", "The fields' types, such as 'time TIMESTAMP, status INT'.")
          .shapesResult(TypeSettings::columns);
  private static final Setting<ZoneId> TIME_ZONE =
      GROUP
          .one("input.time-zone", Values::zone)
          .byDefault("UTC")
          .shapesResult(zone -> zone.normalized().getId());
  private static final Setting<Optional<String>> TIMESTAMP_FORMAT =
      GROUP
          .optional("input.timestamp-format", TimeFormat::checkPattern)
          .shapesResult(pattern -> pattern.orElse(""));

  private static final Setting<FolderColumns> FOLDER_COLUMNS =
      GROUP
          .custom(
              "input.folder-columns",
              (texts, others) ->
                  FolderColumns.parse(SettingGroup.joined(texts), others.get(TIME_ZONE)))
          .check((folders, others) -> folders.appendTo(others.get(SCHEMA)))
          .flag(
              "--folder-columns",
              "DDL",
              "Columns to take from name=value folders, such as 'dt DATE'.")
          .shapesResult(folders -> columns(folders.schema()));

  /** What {@link #proposeSchema} depends on. */
  public static final List<Setting<?>> FOR_PROPOSAL =
      List.of(
          InputSettings.PATH,
          InputSettings.RECORDS,
          InputSettings.TEXT_FIELD,
          InputSettings.MAX_LINE,
          TIME_ZONE,
          TIMESTAMP_FORMAT);

  public static TypeSettings of(Settings settings) {
    FolderColumns folders = settings.get(FOLDER_COLUMNS);
    return new TypeSettings(folders.appendTo(settings.get(SCHEMA)), folders, times(settings));
  }

  private static TimeFormat times(Settings settings) {
    return new TimeFormat(
        settings.get(TIME_ZONE),
        false,
        settings.get(TIMESTAMP_FORMAT).orElse(null),
        TIME_ZONE.key(),
        TIMESTAMP_FORMAT.key());
  }

  /** Rows with these columns. */
  public ColumnProjection projection(List<NamedTerm> columns) {
    return ColumnProjection.of(columns, schema, folders, times);
  }

  /** The parser of groups, metrics and conditions over these fields. */
  public Expressions expressions() {
    return new Expressions(schema, times.zone());
  }

  private static StructType schema(List<String> texts, Settings others) {
    String ddl = SettingGroup.joined(texts);
    if (!ddl.isBlank()) {
      return Schemas.parse(ddl);
    }
    String proposal = "";
    try {
      if (FOR_PROPOSAL.stream().allMatch(setting -> others.find(setting).isPresent())) {
        SchemaProposal.Proposed proposed = proposeSchema(others);
        proposal =
            " A sample of the input suggests:\n    --schema '"
                + proposed.ddl().replace("'", "'\\''")
                + "'"
                + proposed.notes().stream().map(note -> "\n  " + note).collect(joining());
      }
    } catch (IOException | UserException noSample) {
      proposal = " None can be proposed. " + noSample.getMessage();
    }
    throw new IllegalArgumentException("is missing; give --schema." + proposal);
  }

  public static SchemaProposal.Proposed proposeSchema(Settings settings) throws IOException {
    Storage storage = Storage.configured(settings.spark());
    FileListing files =
        FileListing.of(storage, settings.get(InputSettings.PATH), InputSettings.PATH.names());
    return SchemaProposal.of(storage, files, times(settings), InputSettings.records(settings));
  }

  /** Spark's own DDL differs between its versions. */
  private static String columns(StructType schema) {
    return Stream.of(schema.fields())
        .map(field -> Field.join("", field.name()) + " " + field.dataType().catalogString())
        .collect(joining(", "));
  }
}
