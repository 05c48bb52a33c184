package dev.logsieve.pipeline.output.table;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.output.Json;
import dev.logsieve.pipeline.output.RerunRule;
import dev.logsieve.pipeline.output.RunFile;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.commons.collections4.IterableUtils;
import org.apache.commons.collections4.MapUtils;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Projections;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.LocationUtil;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * What a table remembers of the runs for one date. Each has a folder below {@code _logsieve}, which
 * its snapshot's summary names. Since snapshots expire, the folder gains a _SUCCESS after the
 * commit.
 */
record Loads(TableName name, Table table, LocalDate date) {
  private static final String FOLDER = "_logsieve";
  private static final String RECORD = "logsieve.record";
  private static final String DATE = "logsieve.date";
  private static final String JOB = "logsieve.job";
  private static final String ROWS = "logsieve.rows";

  /** The folder of all the date's runs. */
  String folder() {
    return root(table) + "/" + TableLayout.LOAD_DATE + "=" + date;
  }

  private static String root(Table table) {
    return LocationUtil.stripTrailingSlash(table.location()) + "/" + FOLDER;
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
    return summary;
  }

  /** Whether any snapshot is that of the run with this record. */
  boolean has(String record) {
    return IterableUtils.matchesAny(
        table.snapshots(), snapshot -> record.equals(property(snapshot, RECORD)));
  }

  private static String property(Snapshot snapshot, String key) {
    return MapUtils.getString(snapshot.summary(), key, "");
  }

  /** Throws unless the date has no rows, or only those of a run that may be replaced. */
  void checkReplaceable(RerunRule rule) throws IOException {
    List<DataFile> files = storedFiles();
    long rows = files.stream().mapToLong(DataFile::recordCount).sum();
    if (rows == 0) {
      return;
    }
    Optional<RunFile> earlier = latest();
    long foreign = rows - earlier.map(run -> run.json().at("/output/rows").asLong()).orElse(0L);
    if (foreign > 0) {
      throw UserException.usage(
          this + " holds " + Messages.count(foreign, "row") + " that logsieve did not write.",
          "It never deletes those. Choose another date, or run DELETE FROM "
              + name
              + " WHERE "
              + TableLayout.LOAD_DATE
              + " = DATE'"
              + date
              + "'.");
    }
    rule.check(toString(), earlier.orElseThrow());
    Set<String> own = new HashSet<>();
    earlier
        .get()
        .json()
        .at("/output/files")
        .forEach(file -> own.add(FilenameUtils.getName(file.asText())));
    boolean rewritten =
        files.stream().anyMatch(file -> !own.contains(FilenameUtils.getName(file.location())));
    if (rewritten && rule.replace() != RerunRule.Replace.ANY && (foreign < 0 || wasEdited())) {
      throw UserException.usage(
          "Another writer has changed " + this + " since logsieve loaded it.",
          "Add --overwrite to replace its "
              + Messages.count(rows, "row")
              + ", and so lose those changes.");
    }
  }

  /** Whether a later snapshot than the date's load, other than a compaction, gave it files. */
  @SuppressWarnings("deprecation") // Its successor is missing from the Iceberg of many clusters.
  private boolean wasEdited() {
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(table)) {
      if (property(snapshot, DATE).equals(date.toString())) {
        return false;
      }
      if (property(snapshot, DATE).isEmpty()
          && !DataOperations.REPLACE.equals(snapshot.operation())
          && IterableUtils.matchesAny(snapshot.addedDataFiles(table.io()), this::isOfDate)) {
        return true;
      }
    }
    return false;
  }

  private boolean isOfDate(DataFile file) {
    PartitionSpec spec = requireNonNull(table.specs().get(file.specId()));
    return new Evaluator(spec.partitionType(), Projections.inclusive(spec).project(rows()))
        .eval(file.partition());
  }

  private List<DataFile> storedFiles() throws IOException {
    List<DataFile> stored = new ArrayList<>();
    try (CloseableIterable<FileScanTask> files = table.newScan().filter(rows()).planFiles()) {
      for (FileScanTask file : files) {
        if (!TableLayout.partitions(file.spec()).contains(TableLayout.LOAD_DATE)) {
          throw UserException.usage(
              name
                  + " has files from before it was partitioned by "
                  + TableLayout.LOAD_DATE
                  + ", so a date cannot be replaced whole.",
              "Rewrite them with Iceberg's rewrite_data_files and its option rewrite-all.");
        }
        stored.add(file.file());
      }
    }
    return stored;
  }

  /** The run whose rows the date has. */
  private Optional<RunFile> latest() throws IOException {
    TableFiles files = TableFiles.of(table);
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(table)) {
      if (property(snapshot, DATE).equals(date.toString())) {
        String record = property(snapshot, RECORD);
        return Optional.of(
            files.exists(record) ? RunFile.parse(files.read(record)) : withNoIdentity(snapshot));
      }
    }
    // A run's folder is named after the time of its sealing, and then at random.
    List<String> records = committed(files, folder());
    return records.isEmpty()
        ? Optional.empty()
        : Optional.of(RunFile.parse(files.read(Collections.max(records))));
  }

  /** Stands in for a record that was deleted, so that --overwrite can still replace its rows. */
  private static RunFile withNoIdentity(Snapshot snapshot) {
    ObjectNode json = Json.object().put("job", property(snapshot, JOB));
    json.putObject("output").put("rows", property(snapshot, ROWS));
    return new RunFile(json);
  }

  private static List<String> committed(TableFiles files, String folder) {
    Set<String> all = new TreeSet<>(files.list(folder));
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
      Table table =
          catalog
              .refusing(catalog::load)
              .orElseThrow(
                  () ->
                      UserException.data(
                          "There is no table " + name + ".",
                          "Check its name and its catalog's settings."));
      TableFiles files = TableFiles.of(table);
      for (String record : committed(files, root(table))) {
        records.put(record, files.read(record));
      }
    }
    return records;
  }

  @Override
  public String toString() {
    return describe(name, date);
  }

  static String describe(TableName name, LocalDate date) {
    return name + " for " + date;
  }
}
