package dev.logsieve.pipeline.scan;

import static java.util.stream.Collectors.joining;

import dev.logsieve.pipeline.expression.Expressions;
import dev.logsieve.pipeline.expression.NamedTerm;
import dev.logsieve.pipeline.output.record.InputSchema;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.SettingGroup;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.pipeline.settings.TextFile;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.error.Values;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.reader.records.RecordFormat;
import dev.logsieve.reader.rows.ColumnProjection;
import dev.logsieve.reader.rows.FolderColumns;
import dev.logsieve.reader.rows.Schemas;
import dev.logsieve.reader.rows.ValueFormat;
import dev.logsieve.reader.schema.SchemaProposal;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;

/**
 * The settings under {@code input} that give a job typed fields. The schema has the folder columns
 * too.
 */
public record TypeSettings(
    StructType schema, FolderColumns folders, TimeFormat times, boolean isAuto) {
  public static final SettingGroup GROUP = new SettingGroup();
  public static final String AUTO = "auto";

  public static final Setting<Optional<String>> SCHEMA_FILE =
      GROUP
          .custom(
              "input.schema-file",
              (texts, others) ->
                  SettingGroup.single(texts).map(name -> TextFile.read(name, others)))
          .flag("--schema-file", "FILE", "The schema's DDL, in a local file or at a Hadoop URI.")
          .leavesResultAlone();

  /** Empty for auto. */
  public static final Setting<Optional<StructType>> SCHEMA =
      GROUP
          .custom("input.schema", TypeSettings::schema)
          .flag(
              "--schema",
              "DDL",
              "The fields' types, such as 'time TIMESTAMP, status INT', or auto.")
          .shapesResult(schema -> schema.map(TypeSettings::columns).orElse(AUTO));

  /**
   * The schema in use. Users cannot set this; for auto, it gets its value once the input is
   * sampled.
   */
  public static final Setting<StructType> COLUMNS =
      new SettingGroup()
          .custom(
              "input.columns",
              (texts, others) -> others.get(SCHEMA).orElseThrow(Settings.Pending::new))
          .leavesResultAlone();

  /** Users cannot set this. For auto, it gets its value together with {@link #COLUMNS}. */
  public static final Setting<Optional<InputSchema>> FOUND =
      new SettingGroup()
          .<Optional<InputSchema>>custom("input.found", (texts, others) -> Optional.empty())
          .leavesResultAlone();

  private static final Setting<ZoneId> TIME_ZONE =
      GROUP
          .one("input.time-zone", Values::zone)
          .byDefault("UTC")
          .shapesResult(zone -> zone.normalized().getId());
  private static final Setting<Optional<String>> TIMESTAMP_FORMAT =
      GROUP
          .optional("input.timestamp-format", TimeFormat::checkPattern)
          .shapesResult(pattern -> pattern.orElse(""));

  public static final Setting<FolderColumns> FOLDER_COLUMNS =
      GROUP
          .custom(
              "input.folder-columns",
              (texts, others) ->
                  FolderColumns.parse(SettingGroup.joined(texts), others.get(TIME_ZONE)))
          .check((folders, others) -> others.get(SCHEMA).ifPresent(folders::appendTo))
          .flag(
              "--folder-columns",
              "DDL",
              "Columns to take from name=value folders, such as 'dt DATE'.")
          .shapesResult(folders -> columns(folders.schema()));

  public static final Setting<StructType> HINTS =
      GROUP
          .custom("input.schema-hints", TypeSettings::hints)
          .flag(
              "--schema-hints", "DDL", "Types that --schema auto must use, such as 'cost DOUBLE'.")
          .shapesResult(TypeSettings::columns);

  /** What {@link #times} depends on. */
  public static final List<Setting<?>> FOR_TIMES = List.of(TIME_ZONE, TIMESTAMP_FORMAT);

  /** What a proposal depends on. */
  public static final List<Setting<?>> FOR_PROPOSAL =
      List.of(
          InputSettings.PATH,
          InputSettings.RECORDS,
          InputSettings.TEXT_FIELD,
          InputSettings.MAX_LINE,
          TIME_ZONE,
          TIMESTAMP_FORMAT);

  /** Returns the settings with the schema auto, unless they have one. */
  public static Settings orAuto(Settings settings) {
    return settings.texts(SCHEMA).isEmpty() && settings.texts(SCHEMA_FILE).isEmpty()
        ? settings.with(Map.of(SCHEMA.key(), List.of(AUTO)))
        : settings;
  }

  public static TypeSettings of(Settings settings) {
    FolderColumns folders = settings.get(FOLDER_COLUMNS);
    return new TypeSettings(
        folders.appendTo(settings.get(COLUMNS)),
        folders,
        times(settings),
        settings.get(SCHEMA).isEmpty());
  }

  public static TimeFormat times(Settings settings) {
    return new TimeFormat(
        settings.get(TIME_ZONE),
        false,
        settings.get(TIMESTAMP_FORMAT).orElse(null),
        TIME_ZONE.key(),
        TIMESTAMP_FORMAT.key());
  }

  /** Rows with these columns. */
  public ColumnProjection projection(List<NamedTerm> columns) {
    return ColumnProjection.of(columns, schema, folders, new ValueFormat(times, isAuto));
  }

  /** The parser of groups, metrics and conditions over these fields. */
  public Expressions expressions() {
    return new Expressions(schema, times.zone());
  }

  private static Optional<StructType> schema(List<String> texts, Settings others) {
    if (!texts.isEmpty() && others.get(SCHEMA_FILE).isPresent()) {
      throw new IllegalArgumentException("give only one of --schema and --schema-file");
    }
    String ddl = others.get(SCHEMA_FILE).orElse(SettingGroup.joined(texts)).strip();
    if (ddl.isEmpty()) {
      throw new IllegalArgumentException(
          "is missing; give --schema auto, or the fields' types." + suggestion(others));
    }
    return ddl.equalsIgnoreCase(AUTO) ? Optional.empty() : Optional.of(Schemas.parse(ddl));
  }

  private static StructType hints(List<String> texts, Settings others) {
    String ddl = SettingGroup.joined(texts);
    if (ddl.isBlank()) {
      return new StructType();
    }
    if (others.get(SCHEMA).isPresent()) {
      throw new IllegalArgumentException(
          "is for --schema auto; put these types into the schema itself");
    }
    StructType hints = Schemas.parse(ddl);
    for (String name : Expressions.distinctNames(List.of(hints.fieldNames()))) {
      if (others.get(FOLDER_COLUMNS).hasIgnoringCase(name)) {
        throw new IllegalArgumentException(name + " already has its type from --folder-columns");
      }
    }
    return hints;
  }

  private static String suggestion(Settings settings) {
    if (!FOR_PROPOSAL.stream().allMatch(setting -> settings.find(setting).isPresent())) {
      return "";
    }
    try {
      SchemaProposal proposal = propose(settings);
      return " A sample of the input suggests:\n    --schema '"
          + proposal.ddl().replace("'", "'\\''")
          + "'"
          + proposal.describeNotes();
    } catch (IOException | UserException noSample) {
      return " None can be proposed. " + noSample.getMessage();
    }
  }

  /** Lists the input, and throws if it has no record. */
  public static SchemaProposal propose(Settings settings) throws IOException {
    Storage storage = Storage.configured(settings.spark());
    FileListing files = InputSettings.list(storage, settings);
    return propose(storage, files, settings).notEmpty(files.roots());
  }

  public static SchemaProposal propose(Storage storage, FileListing files, Settings settings)
      throws IOException {
    RecordFormat format = InputSettings.records(settings);
    return settings.find(InputSettings.INCREMENTAL).orElse(false)
            && settings.find(InputSettings.MAX_REJECTED).isPresent()
        ? SchemaProposal.ofGoodFiles(
            storage,
            files.files(),
            times(settings),
            format,
            settings.get(InputSettings.MAX_REJECTED)::allowedAmong)
        : SchemaProposal.of(storage, files.files(), times(settings), format);
  }

  /** Spark's own DDL differs between its versions. */
  private static String columns(StructType schema) {
    return Stream.of(schema.fields())
        .map(field -> Field.join("", field.name()) + " " + field.dataType().catalogString())
        .collect(joining(", "));
  }
}
