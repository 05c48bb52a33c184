package dev.logsieve.pipeline.output.folder;

import dev.logsieve.pipeline.output.record.RerunRule;
import dev.logsieve.pipeline.output.record.RunFile;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.json.Field;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The other partitions of the table that an output such as {@code TABLE/dt=2026-12-01} belongs to.
 * If a Parquet column's type differs between them, Spark cannot read the table, and others round.
 */
final class TableSiblings {
  private final Destination destination;
  private final Storage storage;

  /** The nearest earlier one first, and after the earlier ones the later. */
  private final List<Path> folders = new ArrayList<>();

  private TableSiblings(Destination destination) {
    this.destination = destination;
    this.storage = destination.storage();
  }

  public static TableSiblings of(Destination destination) throws IOException {
    TableSiblings siblings = new TableSiblings(destination);
    Path output = destination.folder();
    if (output.getName().contains("=")) {
      List<Path> beside = siblings.besides(output.getParent(), output);
      // The first hour of a day has only the hours of other days to go by.
      if (beside.isEmpty() && output.getParent().getName().contains("=")) {
        for (Path cousins : siblings.besides(output.getParent().getParent(), output.getParent())) {
          beside.addAll(siblings.besides(cousins, output));
        }
      }
      Comparator<Path> byName = Comparator.comparing(Path::toString);
      beside.stream()
          .filter(folder -> byName.compare(folder, output) < 0)
          .sorted(byName.reversed())
          .forEach(siblings.folders::add);
      beside.stream()
          .filter(folder -> byName.compare(folder, output) > 0)
          .sorted(byName)
          .forEach(siblings.folders::add);
    }
    return siblings;
  }

  /**
   * The folders in {@code parent} that have the partition name of {@code own}, but for that one.
   */
  private List<Path> besides(Path parent, Path own) throws IOException {
    List<Path> found = new ArrayList<>();
    String prefix = StringUtils.substringBefore(own.getName(), "=") + "=";
    try {
      storage.list(parent).stream()
          .filter(
              entry ->
                  entry.isFolder() && entry.name().startsWith(prefix) && !entry.path().equals(own))
          .forEach(entry -> found.add(entry.path()));
    } catch (NoSuchFileException
        | FileNotFoundException
        | AccessDeniedException
        | AccessControlException none) {
      // The table is new, or this part of it is not this user's to read.
    }
    return found;
  }

  public boolean isEmpty() {
    return folders.isEmpty();
  }

  /**
   * Holds each column against the nearest sibling that has it. A difference is refused, or under
   * --overwrite gives a note that names every sibling to redo.
   */
  public Optional<String> check(Result result) throws IOException {
    Map<String, String> columns = types(result.rows().schema(), result.partitionColumns());
    Map<String, String> unchecked = new TreeMap<>(columns);
    for (int index = 0; index < folders.size() && !unchecked.isEmpty(); index++) {
      Map<String, String> stored = stored(folders.get(index));
      List<String> changes = changes(unchecked, stored);
      if (!changes.isEmpty()) {
        return Optional.of(conflict(columns, folders.get(index), changes));
      }
      unchecked.keySet().removeAll(stored.keySet());
    }
    return Optional.empty();
  }

  private String conflict(Map<String, String> columns, Path sibling, List<String> changes)
      throws IOException {
    List<String> stale = new ArrayList<>();
    Path table = destination.folder().getParent();
    for (Path folder : folders) {
      if (!changes(columns, stored(folder)).isEmpty()) {
        stale.add(StringUtils.removeStart(Storage.display(folder), Storage.display(table) + "/"));
      }
    }
    Collections.sort(stale);
    String redo =
        Messages.count(stale.size(), "other partition")
            + " with the new types: "
            + Messages.some(stale, 30);
    if (destination.rule().replace() == RerunRule.Replace.ANY) {
      return "The table cannot be read as one until you redo " + redo;
    }
    Path record = Storage.child(destination.folder(), RunFile.NAME);
    throw UserException.usage(
        "Column types would differ from those in "
            + Storage.display(sibling)
            + ", and readers of the table would fail or round: "
            + Messages.some(changes, 10)
            + ".",
        "Keep the earlier types. Or add --overwrite, which deletes "
            + (storage.exists(record)
                ? "this output's " + RunFile.read(storage, record).extent()
                : "no rows")
            + ", and then redo "
            + redo
            + ".");
  }

  private static List<String> changes(Map<String, String> columns, Map<String, String> stored) {
    return columns.entrySet().stream()
        .filter(
            column ->
                !stored.getOrDefault(column.getKey(), column.getValue()).equals(column.getValue()))
        .map(
            column ->
                column.getKey()
                    + " was "
                    + stored.get(column.getKey())
                    + " and is "
                    + column.getValue())
        .toList();
  }

  /** Empty for a folder that is not a Parquet output of logsieve's which this user can read. */
  private Map<String, String> stored(Path folder) {
    try {
      RunFile record = RunFile.read(storage, Storage.child(folder, RunFile.NAME));
      boolean isPeer =
          folder.getParent().equals(destination.folder().getParent())
              || record.job().equals(destination.rule().job());
      return isPeer && record.isParquet()
          ? types(StructType.fromDDL(record.schema()), List.of())
          : Map.of();
    } catch (Exception unknown) {
      // Scala throws checked exceptions that Java cannot name in a catch clause.
      return Map.of();
    }
  }

  /** The type at each path, so that a field may come or go at any depth. Readers ignore case. */
  private static Map<String, String> types(StructType schema, List<String> partitions) {
    Map<String, String> types = new TreeMap<>();
    for (StructField column : schema.fields()) {
      if (!partitions.contains(column.name())) {
        add("", column, types);
      }
    }
    return types;
  }

  private static void add(String parent, StructField field, Map<String, String> types) {
    add(Field.join(parent, field.name().toLowerCase(Locale.ROOT)), field.dataType(), types);
  }

  private static void add(String path, DataType type, Map<String, String> types) {
    types.put(path, StringUtils.substringBefore(type.sql(), "<"));
    if (type instanceof StructType struct) {
      Stream.of(struct.fields()).forEach(field -> add(path, field, types));
    } else if (type instanceof ArrayType array) {
      add(path + "[]", array.elementType(), types);
    } else if (type instanceof MapType map) {
      add(path + "[]", map.valueType(), types);
    }
  }
}
