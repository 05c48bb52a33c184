package dev.logsieve.pipeline.output.table;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.logsieve.pipeline.output.record.RunFile;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Parallel;
import dev.logsieve.reader.rows.FieldPath;
import dev.logsieve.reader.rows.Schemas;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileInfo;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * Which rows and records of a table are older than the user keeps them.
 *
 * @param time the column that ages the rows, if it is not load_date
 */
record Retention(
    TableName name, Instant cutoff, Optional<FieldPath> time, boolean isDate, ZoneId zone) {
  private static final Pattern RUN_FILE =
      Pattern.compile(".*/" + TableLayout.LOAD_DATE + "=(\\d{4}-\\d\\d-\\d\\d)/([^/]+)(/.*)?");

  /** Refuses a column that is no time. */
  static Retention of(
      TableName name, Table table, Duration keep, Optional<FieldPath> time, ZoneId zone) {
    StructType columns = (StructType) IcebergTypes.toSpark(table.schema().asStruct());
    FieldPath column = time.orElse(new FieldPath(List.of(TableLayout.LOAD_DATE)));
    Optional<DataType> type = column.findIn(columns);
    if (type.filter(List.of(DataTypes.DateType, DataTypes.TimestampType)::contains).isEmpty()) {
      throw UserException.usage(
          name
              + type.map(found -> " has " + column + " as " + found.sql() + ", which is no time.")
                  .orElse(
                      " has no column "
                          + column
                          + Messages.suggestionOrStop(
                              column.toString(), List.of(columns.fieldNames()))),
          "Give --time-column a TIMESTAMP or DATE column.");
    }
    return new Retention(
        name,
        Instant.now().minus(keep).truncatedTo(ChronoUnit.SECONDS),
        time,
        type.get().equals(DataTypes.DateType),
        zone);
  }

  /**
   * A load's date is in UTC, and a column's may be in the input's zone. The earlier of the two
   * keeps all that is young enough.
   */
  private LocalDate firstDay() {
    return ObjectUtils.min(
        LocalDate.ofInstant(cutoff, ZoneOffset.UTC), LocalDate.ofInstant(cutoff, zone));
  }

  String describe() {
    return "with "
        + time.map(FieldPath::toString).orElse(TableLayout.LOAD_DATE)
        + " before "
        + (isDate ? firstDay() : cutoff);
  }

  /** Without IS NOT NULL, Iceberg takes a partition of nulls for one that is less than any date. */
  private String oldRows() {
    String day = "DATE '" + firstDay() + "'";
    String byLoad = "%1$s IS NOT NULL AND %1$s < %2$s".formatted(TableLayout.LOAD_DATE, day);
    return Stream.concat(Stream.of(name.catalog()), name.path().stream())
            .map(Schemas::quote)
            .collect(joining(".", " FROM ", " WHERE "))
        + time.map(
                path ->
                    "(%1$s IS NOT NULL AND %1$s < %2$s) OR (%1$s IS NULL AND %3$s)"
                        .formatted(
                            path.keys().stream().map(Schemas::quote).collect(joining(".")),
                            isDate ? day : "TIMESTAMP '" + cutoff + "'",
                            byLoad))
            .orElse(byLoad);
  }

  long countRows(SparkSession spark) {
    return spark.sql("SELECT count(*)" + oldRows()).first().getLong(0);
  }

  void deleteRows(SparkSession spark) {
    spark.sql("DELETE" + oldRows());
  }

  /**
   * The files of the older runs. A backfill may be loading an old date right now, and keeps its
   * own.
   */
  List<String> oldRecords(Table table, OtherRuns runs) {
    List<FileInfo> files =
        TableFiles.of(table).listWithTimes(new RecordsFolder(name, table).path()).toList();
    Set<String> locations = files.stream().map(FileInfo::location).collect(Collectors.toSet());
    List<String> old = new ArrayList<>();
    for (FileInfo file : files) {
      Matcher parts = RUN_FILE.matcher(file.location());
      if (parts.matches()
          && parts.group(1).compareTo(firstDay().toString()) < 0
          && (parts.group(3) == null
              || locations.contains(
                  file.location().substring(0, parts.end(2)) + "/" + RunFile.SUCCESS)
              || runs.hasAbandoned(file))) {
        old.add(file.location());
      }
    }
    // The last entry says whether the table is healthy, and that of each input names its held
    // files.
    Set<String> inputs = new HashSet<>();
    List<RunLog.Entry> entries = new ArrayList<>();
    for (RunLog.Entry entry : RunLog.of(name, table).entries()) {
      boolean isNeeded =
          inputs.isEmpty() || (!inputs.contains(entry.input()) && entry.status() != 0);
      inputs.add(entry.input());
      if (!isNeeded) {
        entries.add(entry);
      }
    }
    entries.stream()
        .filter(entry -> entry.ended().isBefore(cutoff))
        .flatMap(entry -> Stream.of(entry.messageFile(), entry.file()))
        .filter(locations::contains)
        .forEach(old::add);
    return old;
  }

  /**
   * The marks of success go last, so that the next run still knows the rest if this one is killed.
   */
  void deleteRecords(Table table, List<String> old) throws IOException {
    TableFiles files = TableFiles.of(table);
    Map<Boolean, List<String>> byMark =
        old.stream()
            .collect(Collectors.partitioningBy(file -> file.endsWith("/" + RunFile.SUCCESS)));
    Parallel.forEach(requireNonNull(byMark.get(false)), files.io()::deleteFile);
    Parallel.forEach(
        requireNonNull(byMark.get(true)),
        mark -> files.deleteFolder(StringUtils.substringBeforeLast(mark, "/")));
  }
}
