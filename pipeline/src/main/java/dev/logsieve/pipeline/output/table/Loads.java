package dev.logsieve.pipeline.output.table;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.output.record.FailureReport;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.pipeline.output.record.RunFile;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.commons.collections4.IterableUtils;
import org.apache.commons.collections4.MapUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/**
 * What a table remembers of the runs for one date. Each run has a folder in the {@link
 * RecordsFolder}, and its commit records that folder in two places: the snapshot's summary, which
 * follows a rollback but expires, and a table property, which does not expire.
 */
record Loads(TableName name, Table table, LocalDate date) {

  private static final String RECORD = "logsieve.record";
  private static final String DATE = "logsieve.date";
  private static final String JOB = "logsieve.job";
  private static final String ROWS = "logsieve.rows";
  private static final String LAST_LOAD = "logsieve.last-load.";

  /** The folder of all the date's runs. */
  String folder() {
    return root() + "/" + TableLayout.LOAD_DATE + "=" + date;
  }

  String root() {
    return new RecordsFolder(name, table).path();
  }

  String reportFile() {
    return folder() + "/" + FailureReport.NAME;
  }

  Expression rows() {
    return Expressions.equal(TableLayout.LOAD_DATE, date.toString());
  }

  /** What the snapshot's summary says of a run. */
  Map<String, String> summary(String location, JsonNode record) {
    Map<String, String> summary =
        new HashMap<>(
            Map.of(
                RECORD,
                location,
                DATE,
                date.toString(),
                JOB,
                record.path("job").asText(),
                ROWS,
                record.at("/output/rows").asText()));
    for (String count : List.of("lines", "accepted", "rejected", "blank")) {
      summary.put("logsieve." + count, record.path("input").path(count).asText());
    }
    summary.put("logsieve.rescued", record.path("rescued_records").asText("0"));
    return summary;
  }

  /** The table property whose value is the name of the folder of the date's last load. */
  String lastLoadKey() {
    return LAST_LOAD + date;
  }

  /** Whether logsieve has committed a load of any date. */
  boolean hasAny() {
    return table.properties().keySet().stream().anyMatch(key -> key.startsWith(LAST_LOAD))
        || IterableUtils.matchesAny(table.snapshots(), Loads::isAnyLoad)
        || (table.currentSnapshot() != null
            && !FileLists.of(name, table).anyExists()
            && !committed(TableFiles.of(table), root()).isEmpty());
  }

  /** Whether logsieve has made the table, or has loaded it. */
  static boolean isLoadedByLogsieve(TableName name, Table table) {
    RecordsFolder records = new RecordsFolder(name, table);
    return table.properties().containsKey(TableLayout.CREATED)
        || records.isNamed()
        || records.hasOldRecords();
  }

  /** Whether any snapshot is that of the run with this record. */
  boolean has(String record) {
    return IterableUtils.matchesAny(
        table.snapshots(), snapshot -> record.equals(property(snapshot, RECORD)));
  }

  private static String property(Snapshot snapshot, String key) {
    return MapUtils.getString(snapshot.summary(), key, "");
  }

  boolean isLoad(Snapshot snapshot) {
    return property(snapshot, DATE).equals(date.toString());
  }

  static boolean isAnyLoad(Snapshot snapshot) {
    return !property(snapshot, DATE).isEmpty();
  }

  /** The record of one of the date's loads. */
  RunFile record(Snapshot load) throws IOException {
    return read(property(load, RECORD)).orElseGet(() -> withNoIdentity(load));
  }

  /** Where a record is now. A snapshot may name the place from which it has since moved. */
  String placeOf(String record) {
    return root()
        + "/"
        + TableLayout.LOAD_DATE
        + "="
        + dateOf(record)
        + "/"
        + runOf(record)
        + "/"
        + RunFile.NAME;
  }

  /** Empty if the user has deleted it. */
  Optional<RunFile> read(String record) throws IOException {
    TableFiles files = TableFiles.of(table);
    String now = placeOf(record);
    return files.exists(now) ? Optional.of(RunFile.parse(files.read(now))) : Optional.empty();
  }

  /**
   * The locations of the records of all the date's runs, also of those that were killed around
   * their commit.
   */
  List<String> records() {
    return TableFiles.of(table)
        .list(folder())
        .filter(file -> file.endsWith("/" + RunFile.NAME))
        .toList();
  }

  /**
   * The location of the record of the last load that was committed, whatever has happened to its
   * rows since.
   */
  Optional<String> lastRecord() {
    return Optional.ofNullable(table.properties().get(lastLoadKey()))
        .map(run -> folder() + "/" + run + "/" + RunFile.NAME)
        // Before 0.3.0 there was no property. A run's folder is named after its time.
        .or(() -> committedRecords().stream().max(Comparator.naturalOrder()));
  }

  List<String> committedRecords() {
    return committed(TableFiles.of(table), folder());
  }

  /**
   * The name of a run's folder, which begins with its time. The rest of a location has several
   * spellings.
   */
  static String runOf(String record) {
    return new Path(record).getParent().getName();
  }

  static Instant timeOf(String record) {
    return RunLog.TIME.parse(StringUtils.substringBefore(runOf(record), "-"), Instant::from);
  }

  static String recordOf(Snapshot load) {
    return property(load, RECORD);
  }

  /**
   * The date of the run with this record, which lies in a folder of its date and then in its own.
   */
  static LocalDate dateOf(String record) {
    return LocalDate.parse(
        StringUtils.substringAfter(new Path(record).getParent().getParent().getName(), "="));
  }

  /** Stands in for a record that was deleted, so that --overwrite can still replace its rows. */
  private static RunFile withNoIdentity(Snapshot snapshot) {
    ObjectNode json = Json.object().put("job", property(snapshot, JOB));
    json.putObject("output").put("rows", property(snapshot, ROWS));
    return new RunFile(json);
  }

  static List<String> committed(TableFiles files, String folder) {
    Set<String> all = new TreeSet<>(files.list(folder).toList());
    return all.stream()
        .filter(
            file ->
                file.endsWith("/" + RunFile.NAME)
                    && all.contains(StringUtils.removeEnd(file, RunFile.NAME) + RunFile.SUCCESS))
        .toList();
  }

  static Map<String, byte[]> allRecords(TableName name, Storage storage) throws IOException {
    Map<String, byte[]> records = new TreeMap<>();
    try (TableCatalog catalog = new TableCatalog(name, storage)) {
      Table table = catalog.loadExisting();
      TableFiles files = TableFiles.of(table);
      for (String record : committed(files, new RecordsFolder(name, table).path())) {
        records.put(record, files.read(record));
      }
    }
    return records;
  }

  @Override
  public String toString() {

    return name + " for " + date;
  }
}
