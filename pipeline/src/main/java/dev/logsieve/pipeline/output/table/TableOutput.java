package dev.logsieve.pipeline.output.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.output.IncrementalLoad;
import dev.logsieve.pipeline.output.Output;
import dev.logsieve.pipeline.output.Staging;
import dev.logsieve.pipeline.output.folder.FolderOutput;
import dev.logsieve.pipeline.output.folder.OutputFileSystem;
import dev.logsieve.pipeline.output.record.FailureReport;
import dev.logsieve.pipeline.output.record.InputSchema;
import dev.logsieve.pipeline.output.record.RerunRule;
import dev.logsieve.pipeline.output.record.RunEnding;
import dev.logsieve.pipeline.output.record.RunFile;
import dev.logsieve.pipeline.output.write.ResultLayout;
import dev.logsieve.pipeline.output.write.parquet.QuickParquet;
import dev.logsieve.reader.error.Secrets;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.function.IORunnable;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.LocationUtil;
import org.apache.iceberg.util.Tasks;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** An Iceberg table, which need not exist yet, and the date that a run loads. */
final class TableOutput implements Output {
  /** Runs for many dates may all be committing at once. */
  private static final int COMMIT_ATTEMPTS = 20;

  /**
   * What a first load has in the location before it has created the table: its work folder, and a
   * Hadoop catalog's draft.
   */
  private static final Pattern UNFINISHED =
      Pattern.compile(
          ".*/(work/UUID/.*|metadata/UUID[.\\w]*)".replace("UUID", "[-\\p{XDigit}]{36}"));

  private final TableName name;
  private final Storage storage;
  private final LocalDate date;
  private final TableCatalog catalog;
  private final String location;

  /** For a new table, if the catalog's usual location is taken. */
  private @Nullable String chosenLocation;

  /** Empty in a load by date. */
  private final Optional<IncrementalMode> incremental;

  /** What the run has changed of the table's columns. An abort reads it from another thread. */
  private final List<String> changes = new CopyOnWriteArrayList<>();

  private final List<String> addedColumns = new ArrayList<>();
  private volatile TableCommitter.@Nullable Load committed;

  private final Optional<Path> onDisk;

  private TableOutput(
      TableName name, Storage storage, LocalDate date, boolean isIncremental, TableCatalog catalog)
      throws IOException {
    this.name = name;
    this.storage = storage;
    this.date = date;
    this.catalog = catalog;
    this.incremental = isIncremental ? Optional.of(new IncrementalMode(this)) : Optional.empty();
    this.location = LocationUtil.stripTrailingSlash(catalog.refusing(this::locate));
    this.onDisk = onDisk(location, storage);
  }

  /** A location's real path, if it is on HDFS or the local disk. */
  static Optional<Path> onDisk(String location, Storage storage) throws IOException {
    return FolderOutput.isOnDisk(location)
        ? Optional.of(storage.real(storage.resolve(location)))
            .filter(real -> FolderOutput.isOnDisk(real.toString()))
        : Optional.empty();
  }

  static Output open(TableName name, Storage storage, LocalDate date, boolean isIncremental)
      throws IOException {
    TableCatalog catalog = new TableCatalog(name, storage);
    try {
      return new TableOutput(name, storage, date, isIncremental, catalog);
    } catch (IOException | RuntimeException failure) {
      catalog.close();
      throw failure;
    }
  }

  /** Where the table is, or where the catalog would put it. */
  private String locate() {
    catalog.checkNotInsideATable();
    Table table;
    try {
      table = load().orElseGet(this::planNewTable);
    } catch (AlreadyExistsException createdMeanwhile) {
      table = load().orElseThrow(() -> createdMeanwhile);
    }

    // This reaches the storage, so that a missing jar or a wrong key shows now.
    TableFiles.of(table)
        .exists(LocationUtil.stripTrailingSlash(table.location()) + "/metadata/absent");
    return table.location();
  }

  /**
   * A table that was renamed, or dropped without a purge, leaves its files in the usual location.
   * Maintenance of a new table there would delete them as orphans, so the new table gets a location
   * of its own.
   */
  private Table planNewTable() {
    PartitionSpec spec = TableLayout.of(name, new StructType(), List.of()).spec();
    Table usual = catalog.create(spec.schema(), spec, Map.of(), null).table();
    String place = LocationUtil.stripTrailingSlash(usual.location());
    if (TableFiles.of(usual).list(place).allMatch(file -> UNFINISHED.matcher(file).matches())) {
      return usual;
    }
    chosenLocation = place + "-" + UUID.randomUUID();
    try {
      return catalog.create(spec.schema(), spec, Map.of(), chosenLocation).table();
    } catch (IllegalArgumentException fixedLocations) {
      return load()
          .orElseThrow(
              () ->
                  UserException.usage(
                      "The new table "
                          + name
                          + " would lie in "
                          + Secrets.mask(place)
                          + ", which holds other files.",
                      "Move them away, or choose another name."));
    }
  }

  /** The table as it is now. It refuses one that logsieve cannot load. */
  Optional<Table> load() {
    Optional<Table> found = catalog.load();
    found.ifPresent(this::checkLoadable);
    return found;
  }

  private void checkLoadable(Table table) {
    Types.NestedField column = table.schema().findField(TableLayout.LOAD_DATE);
    boolean isDated =
        column != null
            && column.type().equals(Types.DateType.get())
            && TableLayout.partitions(table.spec()).contains(TableLayout.LOAD_DATE);
    if (!isDated && incremental.isEmpty() && !ListPointer.isIncremental(table)) {
      throw UserException.usage(
          name
              + " is not partitioned by a column load_date DATE, so a rerun could not tell which"
              + " rows are its own.",
          "Name a new table, or add that column and partition with ALTER TABLE.");
    }
    if (table.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
      throw UserException.usage(
          name + " is encrypted by Iceberg, which logsieve's writer cannot do.",
          "Name another table.");
    }
  }

  TableName table() {
    return name;
  }

  LocalDate date() {
    return date;
  }

  String location() {
    return location;
  }

  @Override
  public String name() {
    return name.toString();
  }

  @Override
  public String place() throws IOException {
    return onDisk.isPresent() ? storage.place(onDisk.get()) : location + "/";
  }

  @Override
  public Stream<StructType> storedColumns(String job) {
    return load()
        .map(table -> (StructType) IcebergTypes.toSpark(table.schema().asStruct()))
        .stream();
  }

  @Override
  public InputSchema inputSchema() {
    return load().map(table -> InputSchema.in(table.properties())).orElse(InputSchema.NONE);
  }

  @Override
  public boolean reserves(String column) {
    return column.equalsIgnoreCase(TableLayout.LOAD_DATE)
        || MetadataColumns.isMetadataColumn(column);
  }

  @Override
  public void checkReplaceable(RerunRule rule) throws IOException {
    Optional<Table> table = load();
    if (table.isPresent()) {
      mode(rule).check(loads(table.get()));
    }
  }

  @Override
  public Optional<Long> previousRows(Optional<LocalDate> unused) throws IOException {
    Optional<Loads> loads = load().map(this::loads);
    if (loads.isEmpty()) {
      return Optional.empty();
    }
    return PreviousLoad.of(loads.get(), incremental.isPresent()).map(RunFile::rows);
  }

  LoadMode mode(RerunRule rule) {
    return incremental.isPresent() ? incremental.get() : new LoadMode.ByDate(rule);
  }

  @Override
  public Optional<IncrementalLoad> incrementalLoad() {
    return incremental.map(IncrementalLoad.class::cast);
  }

  /** What a result needs of the table, or of a new one. */
  TableLayout layout(ResultLayout result, Optional<Table> table) {
    TableLayout layout = TableLayout.of(name, result);
    return incremental.isPresent() ? layout.forIncrementalLoad(table) : layout;
  }

  /** The table, which must exist, once it has a folder for its records. */
  Table withRecords() throws IOException {
    Table table = load().orElseThrow();
    RecordsFolder records = new RecordsFolder(name, table);
    if (records.isNamed() && !records.hasOldRecords()) {
      return table;
    }
    records.establish(storage);
    return load().orElseThrow();
  }

  /** Also moves the records of an earlier release out of the table's location. */
  @Override
  public void recoverIfKilled() throws IOException {
    Optional<Table> table = load();
    if (table.isPresent() && new RecordsFolder(name, table.get()).hasOldRecords()) {
      retrying(this::withRecords);
    }
    if (table.isPresent() && incremental.isPresent()) {
      IncrementalMode.recover(name, table.get());
    }
  }

  /**
   * The table, created or changed to hold a result. That is committed now, so that racing runs
   * agree on field ids.
   */
  Table fittedTo(ResultLayout result, RerunRule rule) throws IOException {
    Map<String, String> properties =
        Map.of(
            TableLayout.CREATED,
            "true",
            // Iceberg would choose zstd, which takes much longer.
            TableProperties.PARQUET_COMPRESSION,
            QuickParquet.codec(result.spark()),
            // Each metadata file lists every snapshot, so all of them together would grow
            // quadratically.
            TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED,
            "true",
            TableProperties.METADATA_PREVIOUS_VERSIONS_MAX,
            "20");
    retrying(
        () -> {
          if (load().isEmpty()) {
            TableLayout layout = layout(result, Optional.empty());
            PartitionSpec spec = layout.spec();
            try {
              catalog.create(spec.schema(), spec, properties, chosenLocation).commitTransaction();
              changes.add(layout.describe());
            } catch (NoSuchNamespaceException | ForbiddenException refused) {
              // Some catalogs check these only when the table is really created.
              throw catalog.refusal(refused);
            }
          }
          Table table = withRecords();
          TableLayout layout = layout(result, Optional.of(table));
          layout.check(table, rule.replace());
          List<String> added = new SchemaChange(table, layout.columns()).added();
          changes.addAll(layout.applyTo(table));
          addedColumns.addAll(added);
        });
    Table table = load().orElseThrow();
    // Another run may have changed it too.
    layout(result, Optional.of(table)).check(table, RerunRule.Replace.RERUN);
    return table;
  }

  @Override
  public Optional<String> lastingChanges() {
    return changes.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "The run changed the table "
                + name
                + ", and that stays: "
                + String.join(", ", changes)
                + ".");
  }

  /** Does a step again for as long as another writer comes first. */
  static void retrying(IORunnable step) throws IOException {
    Tasks.foreach(step)
        .retry(COMMIT_ATTEMPTS - 1)
        .exponentialBackoff(100, 5_000, 1_800_000, 2)
        .shouldRetryTest(
            failure ->
                failure instanceof CommitFailedException
                    || failure instanceof AlreadyExistsException)
        .run(IORunnable::run, IOException.class);
  }

  Loads loads(Table table) {
    return new Loads(name, table, date);
  }

  String describe(Throwable failure) {
    return catalog.describe(failure);
  }

  @Override
  public Staging staging(Engine engine, RerunRule rule) throws IOException {
    return new TableStaging(this, engine, rule, workFolders(engine));
  }

  /**
   * Work folders go in the table's location, where remove_orphan_files finds those of killed runs.
   * An object store has no private folders, so there they go on a disk instead.
   */
  private Path workFolders(Engine engine) throws IOException {
    return onDisk.isPresent()
        ? Storage.child(onDisk.get(), WorkFolder.PARENT)
        : FolderOutput.temporary(engine, "a table on an object store");
  }

  /** If the table does not exist, the report is not stored. */
  @Override
  public void report(FailureReport report) throws IOException {
    Optional<Table> table = load();
    if (table.isEmpty()) {
      return;
    }
    new RecordsFolder(name, table.get()).create(storage);
    String file = loads(table.get()).reportFile();
    if (!writePrivately(file, report.withData())) {
      TableFiles.of(table.get()).write(file, report.withoutData());
    }
  }

  /** Returns false on an object store, where no file is private. */
  private boolean writePrivately(String file, byte[] content) throws IOException {
    boolean isPossible = onDisk.isPresent() && FolderOutput.isOnDisk(file);
    if (isPossible) {
      OutputFileSystem.writePrivately(storage, storage.real(storage.resolve(file)), content);
    }
    return isPossible;
  }

  void committed(TableCommitter.Load load) {
    committed = load;
  }

  /** A table that logsieve has not loaded yet gets no record of a refusal. */
  @Override
  public void log(RunEnding ending) throws IOException {
    Optional<Table> table =
        catalog.load().filter(found -> new RecordsFolder(name, found).isNamed());
    if (table.isPresent()) {
      String file = RunLog.of(name, table.get()).add(ending, committed);
      if (!ending.message().isEmpty()) {
        writePrivately(RunLog.messageOf(file), ending.message().getBytes(UTF_8));
      }
    }
  }

  @Override
  public List<String> addedColumns() {
    return addedColumns;
  }

  @Override
  public void close() {
    catalog.close();
  }

  @Override
  public String toString() {
    return name + " for " + date;
  }
}
