package dev.logsieve.pipeline.output.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logsieve.pipeline.error.ExitStatus;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.pipeline.output.record.LoadedFile;
import dev.logsieve.pipeline.output.record.RunFile;
import dev.logsieve.pipeline.output.record.TableStatus;
import dev.logsieve.reader.error.Secrets;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.rows.Schemas;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.collections4.IterableUtils;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.TypeUtil;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.slf4j.LoggerFactory;

/** Reads a table's status from its metadata and a few of its records. */
final class StatusReader {
  private static final int RUNS_SHOWN = 20;
  private static final int COLUMNS_SHOWN = 10;
  private static final int RUNS_WITH_WAITING_FILES = 100;
  private static final String HELD = "held_files";

  private final TableName name;
  private final Table table;
  private final Storage storage;
  private final TableFiles files;
  private final List<RunLog.Entry> log;
  private final Map<String, Optional<JsonNode>> read = new HashMap<>();
  private final List<String> damaged = new ArrayList<>();

  /** A run, when it ended, and its _run.json if it has committed. */
  private record Found(Instant ended, TableStatus.Run run, Optional<JsonNode> record) {}

  private StatusReader(TableName name, Table table, Storage storage) {
    this.storage = storage;
    this.name = name;
    this.table = table;
    this.files = TableFiles.of(table);
    this.log = RunLog.of(name, table).entries();
  }

  static TableStatus read(TableName name, Storage storage) throws IOException {
    try (TableCatalog catalog = new TableCatalog(name, storage)) {
      return new StatusReader(name, catalog.loadOwn(), storage).status();
    }
  }

  private TableStatus status() throws IOException {
    List<Found> found = new ArrayList<>();
    Set<String> logged = new HashSet<>();
    for (RunLog.Entry entry :
        log.stream().filter(each -> !each.isIdle()).limit(RUNS_SHOWN).toList()) {
      JsonNode json = json(entry.file()).orElseGet(Json::object);
      Optional<String> record = Optional.ofNullable(json.path("record").textValue());
      record.map(Loads::runOf).ifPresent(logged::add);
      found.add(
          new Found(
              entry.ended(),
              new TableStatus.Run(
                  json.path("started").asText(entry.ended().toString()),
                  entry.status(),
                  entry.rows(),
                  json.path("rejected").asLong(),
                  json.path("rescued").asLong(),
                  entry.status() == 0 ? "" : message(entry)),
              record.flatMap(this::runFile)));
    }
    Instant oldest = found.size() < RUNS_SHOWN ? Instant.EPOCH : found.get(RUNS_SHOWN - 1).ended;
    unloggedLoads(logged, oldest).forEach(found::add);
    found.sort(Comparator.comparing(Found::ended).reversed());
    List<Found> shown = found.subList(0, Math.min(RUNS_SHOWN, found.size()));

    Optional<Instant> lastIdle =
        log.stream().filter(RunLog.Entry::isIdle).map(RunLog.Entry::ended).findFirst();
    boolean isIdle = shown.isEmpty() || lastIdle.filter(shown.get(0).ended::isBefore).isPresent();
    return new TableStatus(
        shown.stream().map(Found::run).toList(),
        isIdle ? 0 : shown.get(0).run.status(),
        Stream.concat(
                log.stream().filter(entry -> entry.rows() > 0).map(RunLog.Entry::ended),
                found.stream().filter(each -> each.run.rows() > 0).map(Found::ended))
            .max(Comparator.naturalOrder()),
        lastIdle,
        heldFiles(),
        waitingFiles(),
        newestColumns(),
        rescuedFields(shown),
        columns(),
        damaged);
  }

  /**
   * A run that was killed after its commit has no entry, and neither has one of a release before
   * 0.4.0.
   */
  private Stream<Found> unloggedLoads(Set<String> logged, Instant since) {
    Stream<String> ofSnapshots =
        IterableUtils.toList(table.snapshots()).stream()
            .filter(Loads::isAnyLoad)
            .map(Loads::recordOf);
    Stream<String> marked =
        since.equals(Instant.EPOCH)
            ? Loads.committed(files, new RecordsFolder(name, table).path()).stream()
            : Stream.empty();
    Map<String, String> byRun = new TreeMap<>(Comparator.reverseOrder());
    Stream.concat(ofSnapshots, marked).forEach(record -> byRun.put(Loads.runOf(record), record));
    return byRun.values().stream()
        .filter(
            record -> !logged.contains(Loads.runOf(record)) && Loads.timeOf(record).isAfter(since))
        .limit(RUNS_SHOWN)
        .flatMap(
            record ->
                runFile(record).stream()
                    .map(
                        json ->
                            new Found(
                                Loads.timeOf(record),
                                new TableStatus.Run(
                                    json.path("started").asText(),
                                    0,
                                    json.at("/output/rows").asLong(),
                                    json.at("/input/rejected").asLong(),
                                    json.path("rescued_records").asLong(),
                                    ""),
                                Optional.of(json))));
  }

  private Optional<JsonNode> runFile(String record) {
    return Optional.of(new Loads(name, table, Loads.dateOf(record)).placeOf(record))
        .filter(files::exists)
        .flatMap(this::json);
  }

  private Optional<JsonNode> json(String file) {
    return read.computeIfAbsent(
        file,
        first -> {
          try {
            JsonNode json = Json.parse(files.read(file));
            if (json.has("started")) {
              return Optional.of(json);
            }
          } catch (IOException | RuntimeException unreadable) {
            LoggerFactory.getLogger(StatusReader.class)
                .info("Cannot read {}", Secrets.mask(file), unreadable);
          }
          damaged.add(Secrets.mask(file));
          return Optional.empty();
        });
  }

  private String message(RunLog.Entry entry) {
    try {
      return new String(files.read(entry.messageFile()), UTF_8);
    } catch (IOException | RuntimeException privateOrAbsent) {
      return "";
    }
  }

  /**
   * A run of another input has not seen the files that an earlier run held back. They count until
   * they are loaded or gone.
   */
  private List<String> heldFiles() throws IOException {
    Set<String> held = new LinkedHashSet<>(lastKnown(log, HELD));
    Set<String> earlier = new TreeSet<>();
    for (List<RunLog.Entry> runs :
        log.stream().collect(Collectors.groupingBy(RunLog.Entry::input)).values()) {
      if (runs.stream()
          .takeWhile(run -> run.status() != 0)
          .anyMatch(run -> run.status() == ExitStatus.NEEDS_ATTENTION.code())) {
        earlier.addAll(lastKnown(runs, HELD));
      }
    }
    earlier.removeAll(held);
    List<LoadedFile> loaded =
        earlier.isEmpty()
            ? List.of()
            : FileLists.of(name, table)
                .search(
                    ListPointer.current(name, table, true),
                    new ListIndex.ByPath(new HashSet<>(earlier)),
                    new HashSet<>());
    for (String path : earlier) {
      storage
          .entry(storage.resolve(path))
          .filter(
              file ->
                  loaded.stream()
                      .noneMatch(
                          entry ->
                              entry.path().equals(path)
                                  && entry.size() == file.length()
                                  && entry.modified() == file.modified()))
          .ifPresent(file -> held.add(path));
    }
    return List.copyOf(held);
  }

  /** Those that the last run of each recent input has left. */
  private List<String> waitingFiles() {
    return log.stream()
        .limit(RUNS_WITH_WAITING_FILES)
        .collect(Collectors.groupingBy(RunLog.Entry::input))
        .values()
        .stream()
        .flatMap(runs -> lastKnown(runs, "waiting_files").stream())
        .distinct()
        .sorted()
        .toList();
  }

  /** A run that failed early says nothing of the files. */
  private List<String> lastKnown(List<RunLog.Entry> runs, String key) {
    return runs.stream()
        .flatMap(entry -> json(entry.file()).stream())
        .filter(json -> json.has(key))
        .limit(1)
        .flatMap(json -> texts(json.get(key)))
        .toList();
  }

  private static Stream<String> texts(JsonNode array) {
    return IterableUtils.toList(array).stream().map(JsonNode::asText);
  }

  /** Goes by the fields' paths, since a retype gives a field a new id. */
  private List<String> newestColumns() {
    Map<String, Integer> firstSchemas = new HashMap<>();
    table
        .schemas()
        .forEach(
            (id, each) ->
                TypeUtil.indexNameById(each.asStruct())
                    .values()
                    .forEach(path -> firstSchemas.merge(path, id, Math::min)));
    Schema schema = table.schema();
    Map<Integer, Integer> parents = TypeUtil.indexParents(schema.asStruct());
    ToIntFunction<Integer> since =
        field -> requireNonNull(firstSchemas.get(schema.findColumnName(field)));
    int oldest = Collections.min(table.schemas().keySet());
    return TypeUtil.indexById(schema.asStruct()).keySet().stream()
        .filter(
            id ->
                since.applyAsInt(id)
                    > (parents.containsKey(id) ? since.applyAsInt(parents.get(id)) : oldest))
        .sorted(Comparator.comparingInt(since).thenComparingInt(id -> id).reversed())
        .limit(COLUMNS_SHOWN)
        .map(id -> schema.findColumnName(id) + " " + IcebergTypes.name(schema.findType(id)))
        .toList();
  }

  private StructType columns() {
    return (StructType) IcebergTypes.toSpark(table.schema().asStruct());
  }

  /**
   * A field is left out of the runs before its last retype, which has moved their values to its
   * column.
   */
  private Map<String, TableStatus.Rescued> rescuedFields(List<Found> newestFirst) {
    Map<String, DataType> now = Schemas.typesByPath(columns());
    Map<String, TableStatus.Rescued> fields = new TreeMap<>();
    for (Found run : newestFirst) {
      if (run.run.rescued() == 0 || run.record.isEmpty()) {
        continue;
      }
      JsonNode record = run.record.get();
      Map<String, DataType> then =
          Schemas.typesByPath(StructType.fromDDL(new RunFile(record).schema()));
      Predicate<String> isPending =
          path -> !now.containsKey(path) || !Retype.hasFilled(table, path, run.ended);
      texts(record.path("fields_that_did_not_fit"))
          .filter(now::containsKey)
          .filter(isPending)
          .forEach(
              path ->
                  fields.putIfAbsent(
                      path,
                      Objects.equals(now.get(path), then.get(path))
                          ? TableStatus.Rescued.MISFIT
                          : TableStatus.Rescued.UNFILLED));
      texts(record.path("fields_not_in_schema"))
          .filter(isPending)
          .forEach(
              path ->
                  fields.putIfAbsent(
                      path,
                      now.containsKey(path)
                          ? TableStatus.Rescued.UNFILLED
                          : TableStatus.Rescued.NO_COLUMN));
    }
    return fields;
  }
}
