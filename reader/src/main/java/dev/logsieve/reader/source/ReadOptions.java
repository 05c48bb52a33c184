package dev.logsieve.reader.source;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.error.Values;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.LineLimit;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.files.TaskPlanner;
import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.reader.records.RecordForm;
import dev.logsieve.reader.records.RecordFormat;
import dev.logsieve.reader.rows.FolderColumns;
import dev.logsieve.reader.spark.SparkInternals;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * The options of one read. None is ignored: each is used, or is an error.
 *
 * @param forHadoop those with a dot in their name, as for Spark's own file sources
 */
record ReadOptions(
    List<String> paths,
    boolean keepRejects,
    boolean inferSchema,
    FolderColumns folders,
    TimeFormat times,
    boolean hasTimeZone,
    RecordFormat records,
    Optional<Long> splitSize,
    boolean pushDown,
    Map<String, String> forHadoop) {
  static final String FOLDER_COLUMNS = "folderColumns";

  private static final List<String> NAMES =
      List.of(
          "rejects",
          "inferSchema",
          "records",
          "textField",
          FOLDER_COLUMNS,
          "timeZone",
          "timestampFormat",
          "maxLine",
          "splitSize",
          "pushDown",
          "path",
          "paths");

  /** What to use in place of the options of Spark's JSON reader, by a pattern of their names. */
  private static final Map<String, String> INSTEAD =
      Map.of(
          "mode|columnNameOfCorruptRecord|badRecordsPath",
          "Use rejects: fail, or keep, which adds a column _reject.",
          "multiLine|lineSep|allow.*",
          "logsieve reads standard JSON. Set the option records to . for pretty-printed objects, or"
              + " to .[] for an array of them. For anything else, use format json.",
          "encoding|charset",
          "logsieve reads UTF-8; convert the files, or use format json.",
          "samplingRatio|primitivesAsString|prefersDecimal|dropFieldIfAllNull|inferTimestamp",
          "Give a schema, or set inferSchema to true.",
          "dateFormat|timestampNTZFormat|locale|enableDateTimeParsingFallback",
          "Use timestampFormat, with a TIMESTAMP column.",
          "basePath",
          "Use folderColumns.",
          "location",
          "A permanent table cannot use it; write CREATE TEMPORARY VIEW.",
          "recursiveFileLookup|pathGlobFilter|modified(Before|After)",
          "Folders are read recursively; choose files with a glob in the path.",
          "compression",
          "A file's first bytes choose its codec.",
          "ignore(Corrupt|Missing)Files",
          "logsieve passes over no file in silence; leave such files out of the path.");

  private enum Rejects {
    FAIL,
    KEEP
  }

  static ReadOptions of(CaseInsensitiveStringMap given) throws IOException {
    Map<String, String> forHadoop = new TreeMap<>(given.asCaseSensitiveMap());
    forHadoop.keySet().stream().filter(name -> !name.contains(".")).forEach(ReadOptions::checkName);
    forHadoop.keySet().removeIf(name -> !name.contains("."));
    ZoneId zone = parse(given, "timeZone", Values::zone).orElse(ZoneOffset.UTC);
    return new ReadOptions(
        paths(given),
        parse(given, "rejects", text -> Values.choice(text, Rejects.class))
            .equals(Optional.of(Rejects.KEEP)),
        parse(given, "inferSchema", Values::isOn).orElse(false),
        parse(given, FOLDER_COLUMNS, ddl -> FolderColumns.parse(ddl, zone))
            .orElse(FolderColumns.NONE),
        new TimeFormat(
            zone,
            false,
            parse(given, "timestampFormat", TimeFormat::checkPattern).orElse(null),
            "timeZone",
            "timestampFormat"),
        given.containsKey("timeZone"),
        new RecordFormat(
            parse(given, "records", RecordForm::parse).orElse(RecordForm.Named.LINES),
            parse(given, "textField", RecordFormat::checkTextField).orElse(null),
            parse(given, "maxLine", text -> LineLimit.parse(text, "maxLine"))
                .orElse(LineLimit.parse(LineLimit.DEFAULT, "maxLine")),
            "the option records =",
            "the option textField ="),
        parse(given, "splitSize", TaskPlanner::splitSize),
        parse(given, "pushDown", Values::isOn).orElse(true),
        forHadoop);
  }

  private static void checkName(String name) {
    if (NAMES.stream().noneMatch(name::equalsIgnoreCase)) {
      Optional<String> instead =
          INSTEAD.entrySet().stream()
              .filter(entry -> name.matches("(?i)" + entry.getKey()))
              .map(Map.Entry::getValue)
              .findFirst();
      throw UserException.usage(
          "logsieve has no option "
              + name
              + (instead.isPresent() ? "." : Messages.suggestionOrStop(name, NAMES)),
          instead.orElse("Its options are " + String.join(", ", NAMES) + "."));
    }
  }

  private static <T> Optional<T> parse(
      CaseInsensitiveStringMap given, String name, Function<String, T> parser) {
    try {
      return Optional.ofNullable(given.get(name)).map(parser);
    } catch (IllegalArgumentException | DateTimeException wrong) {
      throw UserException.usage(
          "The option " + name + " is wrong: " + wrong.getMessage(),
          "Correct it, or leave it out.");
    }
  }

  /** Spark passes several as a JSON array. */
  private static List<String> paths(CaseInsensitiveStringMap given) throws IOException {
    List<String> paths =
        new ArrayList<>(
            List.of(
                new ObjectMapper().readValue(given.getOrDefault("paths", "[]"), String[].class)));
    Optional.ofNullable(given.get("path")).ifPresent(paths::add);
    if (paths.isEmpty() || paths.stream().anyMatch(String::isBlank)) {
      throw UserException.usage(
          "logsieve has no path to read.", "Give one to load(...), or as the option path.");
    }
    return paths;
  }

  /**
   * The options for a query in a session with this time zone. For a time that names no zone,
   * Spark's JSON reader takes the session's and logsieve takes UTC. If the two differ, the user
   * must choose.
   */
  ReadOptions inSessionZone(ZoneId session) {
    if (hasTimeZone || session.normalized().equals(ZoneOffset.UTC)) {
      return this;
    }
    return new ReadOptions(
        paths,
        keepRejects,
        inferSchema,
        new FolderColumns(folders.schema(), folders.times().requiringZone()),
        times.requiringZone(),
        false,
        records,
        splitSize,
        pushDown,
        forHadoop);
  }

  Configuration hadoop(SparkSession spark) {
    Configuration hadoop = SparkInternals.hadoopSettings(spark);
    forHadoop.forEach(hadoop::set);
    return hadoop;
  }

  FileListing list(Storage storage, Predicate<Path> wantedFolders) throws IOException {
    return FileListing.of(storage, paths, "load or the option path", wantedFolders);
  }
}
