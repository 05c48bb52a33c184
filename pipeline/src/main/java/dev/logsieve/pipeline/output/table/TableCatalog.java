package dev.logsieve.pipeline.output.table;

import static java.util.stream.Collectors.joining;

import dev.logsieve.pipeline.error.Cleanup;
import dev.logsieve.pipeline.output.folder.FolderOutput;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchIcebergTableException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.jspecify.annotations.Nullable;

/** The catalog that Iceberg's own settings choose, as far as one table needs it. */
final class TableCatalog implements AutoCloseable {
  /** The options that a message may quote. Any other may be a secret. */
  private static final Set<String> SHOWN = Set.of("type", "catalog-impl", "io-impl", "warehouse");

  private static final String HADOOP_OPTIONS = "hadoop.";

  private final TableName name;
  private final TableIdentifier identifier;
  private final Catalog catalog;

  TableCatalog(TableName name, Storage storage) throws IOException {
    this.name = name;
    this.identifier = TableIdentifier.of(name.path().toArray(String[]::new));
    Map<String, String> options = options(name, storage);
    Configuration hadoop = storage.settings();
    Storage.LOCAL_FILES.forEach(hadoop::set);
    hadoop.set("fs.file.impl", LocalTableFiles.class.getName());
    options.forEach(
        (key, value) -> {
          if (key.startsWith(HADOOP_OPTIONS)) {
            hadoop.set(key.substring(HADOOP_OPTIONS.length()), value);
          }
        });
    this.catalog = refusing(() -> CatalogUtil.buildIcebergCatalog(name.catalog(), options, hadoop));
  }

  private static Map<String, String> options(TableName name, Storage storage) throws IOException {
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    options.putAll(name.options());
    String type = options.getOrDefault("catalog-impl", options.getOrDefault("type", "hive"));
    String warehouse = options.getOrDefault("warehouse", "");
    // A table keeps its files' paths, so a relative warehouse would be valid only in this working
    // folder.
    if (StringUtils.containsAnyIgnoreCase(type, "hadoop", "jdbc", "hive")
        && !warehouse.isEmpty()
        && !Storage.isUri(warehouse)) {
      options.put("warehouse", Storage.unmasked(storage.resolve(warehouse)));
    }
    if (StringUtils.containsIgnoreCase(type, "hadoop")
        && !isOnDisk(storage, options.getOrDefault("warehouse", ""))
        && !options.containsKey("lock-impl")) {
      throw UserException.usage(
          "The catalog "
              + name.catalog()
              + " is of type hadoop, which on an object store can lose a commit when two runs"
              + " race.",
          "Use a JDBC, REST or Hive catalog, or give this one a lock-impl.");
    }
    return options;
  }

  /** A viewfs mount may lead to an object store. */
  private static boolean isOnDisk(Storage storage, String warehouse) throws IOException {
    return FolderOutput.isOnDisk(warehouse)
        && (!Storage.isUri(warehouse)
            || FolderOutput.isOnDisk(storage.real(storage.resolve(warehouse)).toString()));
  }

  Optional<Table> load() {
    try {
      return Optional.of(catalog.loadTable(identifier));
    } catch (NoSuchTableException absent) {
      if (absent instanceof NoSuchIcebergTableException) {
        throw UserException.usage(name + " is not an Iceberg table.", "Choose another name.");
      }
      return Optional.empty();
    }
  }

  Table loadExisting() {
    return refusing(this::load)
        .orElseThrow(
            () ->
                UserException.data(
                    "There is no table " + name + ".",
                    "Check its name and its catalog's settings."));
  }

  /** Refuses a table that is missing, or that logsieve does not load. */
  Table loadOwn() {
    return refusing(this::load)
        .filter(table -> Loads.isLoadedByLogsieve(name, table))
        .orElseThrow(
            () ->
                UserException.usage(
                    name + " is not a table that logsieve loads.",
                    "Check its name and its catalog's settings. A table is made by its first"
                        + " load."));
  }

  /**
   * Refuses a name below another table's name. It is one of Iceberg's metadata tables, or its files
   * would lie among that table's.
   */
  void checkNotInsideATable() {
    for (int levels = 2; levels < name.path().size(); levels++) {
      TableIdentifier outer =
          TableIdentifier.of(name.path().subList(0, levels).toArray(String[]::new));
      if (catalog.tableExists(outer)) {
        throw UserException.usage(
            name + " would lie inside the table " + outer + ".",
            "Name it as CATALOG.DATABASE.NAME.");
      }
    }
  }

  /**
   * Nothing is created until the transaction is committed. With no location, the catalog chooses
   * one.
   */
  Transaction create(
      Schema schema,
      PartitionSpec partitions,
      Map<String, String> properties,
      @Nullable String location) {
    try {
      return catalog
          .buildTable(identifier, schema)
          .withPartitionSpec(partitions)
          .withLocation(location)
          .withProperties(properties)
          .createTransaction();
    } catch (IllegalArgumentException refused) {
      // Iceberg looks for the table twice, and has another exception for the second time.
      throw catalog.tableExists(identifier)
          ? new AlreadyExistsException(refused, "%s exists", identifier)
          : refused;
    }
  }

  /**
   * Begins a change of the table as the caller has seen it. Iceberg reloads the table here, which
   * would let another writer's commit past the caller's checks. So if there was one, this throws
   * CommitFailedException.
   */
  static BaseTransaction begin(Table table) {
    String seen = metadataFile(table);
    BaseTransaction change = (BaseTransaction) table.newTransaction();
    checkStartsFrom(change, seen);
    return change;
  }

  /**
   * A Hadoop catalog would accept a stale commit if the metadata files after it had been deleted
   * meanwhile.
   */
  static void checkIsCurrent(BaseTransaction change, Table now) {
    checkStartsFrom(change, metadataFile(now));
  }

  private static String metadataFile(Table table) {
    return ((HasTableOperations) table).operations().current().metadataFileLocation();
  }

  private static void checkStartsFrom(BaseTransaction change, String metadataFile) {
    if (!metadataFile.equals(change.startMetadata().metadataFileLocation())) {
      throw new CommitFailedException("another writer keeps changing it");
    }
  }

  /**
   * Commits only if the table is still as it was when the change began. Iceberg's own commit would
   * apply it to a newer one.
   */
  static void commitOnce(BaseTransaction change) {
    change.underlyingOps().commit(change.startMetadata(), change.currentMetadata());
  }

  /**
   * Runs one of the first calls to the catalog. A failure then means that its settings are wrong,
   * or that it cannot be reached.
   */
  <T> T refusing(Supplier<T> call) {
    try {
      return call.get();
    } catch (UserException problem) {
      throw problem;
    } catch (RuntimeException | LinkageError failure) {
      throw refusal(failure);
    }
  }

  /**
   * A service that is down may come back, so a scheduler should try again. Hive says so only in
   * text.
   */
  UserException refusal(Throwable failure) {
    if (StringUtils.containsAny(
        ExceptionUtils.getStackTrace(failure),
        "ConnectException",
        "SocketTimeoutException",
        "NoRouteToHostException")) {
      return UserException.environment(
          "Cannot reach " + name + ": " + describe(failure),
          "Check that its service is up, and its address below spark.sql.catalog."
              + name.catalog()
              + ".");
    }
    return UserException.usage(
        "Cannot open " + name + ": " + describe(failure),
        "Check the settings below spark.sql.catalog."
            + name.catalog()
            + ", that it has the database, and that the jars for it and its"
            + " storage are on the class path.");
  }

  /** What Iceberg and the innermost cause say, with no option's value. */
  String describe(Throwable failure) {
    String text =
        Stream.of(failure, ExceptionUtils.getRootCause(failure))
            .map(
                link ->
                    link instanceof RuntimeException && link.getMessage() != null
                        ? link.getMessage()
                        : ExceptionUtils.getMessage(link))
            .map(message -> message.lines().findFirst().orElse(""))
            .distinct()
            .collect(joining(": "));
    List<Map.Entry<String, String>> hidden =
        name.options().entrySet().stream()
            .filter(option -> !SHOWN.contains(option.getKey()) && !option.getValue().isEmpty())
            .sorted(Comparator.comparing(option -> -option.getValue().length()))
            .toList();
    for (Map.Entry<String, String> option : hidden) {
      text =
          text.replaceAll(
              "(?<!\\w)" + Pattern.quote(option.getValue()) + "(?!\\w)",
              Matcher.quoteReplacement("<" + option.getKey() + ">"));
    }
    return text;
  }

  @Override
  public void close() {
    if (catalog instanceof Closeable closeable) {
      Cleanup.attempt("close the catalog", closeable::close);
    }
  }
}
