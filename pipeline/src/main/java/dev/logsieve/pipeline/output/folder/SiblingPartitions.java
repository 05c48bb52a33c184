package dev.logsieve.pipeline.output.folder;

import dev.logsieve.pipeline.output.record.RerunRule;
import dev.logsieve.pipeline.output.record.RunFile;
import dev.logsieve.pipeline.output.write.OutputFormat;
import dev.logsieve.pipeline.output.write.ResultLayout;
import dev.logsieve.pipeline.output.write.SchemaMatch;
import dev.logsieve.pipeline.output.write.parquet.FileColumns;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Storage;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The other partitions of the table that an output such as {@code TABLE/dt=2026-12-01} belongs to.
 * If a Parquet column's type differs between them, Spark cannot read the table, and other readers
 * silently round the values.
 */
final class SiblingPartitions {
  private static final SchemaMatch<StructField> MATCH =
      new SchemaMatch<>(StructField::name, SchemaMatch::typeName, SchemaMatch::parts);

  /** Numbers count by their value, so that hour=9 comes before hour=10. */
  private static final Comparator<Path> BY_NAME =
      Comparator.comparing(
          folder ->
              Pattern.compile("\\d+")
                  .matcher(folder.toString())
                  .replaceAll(digits -> StringUtils.leftPad(digits.group(), 20, '0')));

  private final Path output;
  private final RerunRule rule;
  private final Storage storage;

  /** The earlier partitions, nearest first, and then the later ones. */
  private final List<Path> folders = new ArrayList<>();

  private SiblingPartitions(FolderOutput output, RerunRule rule) {
    this.output = output.folder();
    this.rule = rule;
    this.storage = output.storage();
  }

  static SiblingPartitions of(FolderOutput own, RerunRule rule) throws IOException {
    SiblingPartitions siblings = new SiblingPartitions(own, rule);
    Path output = own.folder();
    if (output.getName().contains("=")) {
      List<Path> beside = siblings.partitionsIn(output.getParent(), output);
      // The first hour of a day has no earlier sibling, so it is compared with the hours of other
      // days.
      if (beside.stream().noneMatch(folder -> BY_NAME.compare(folder, output) < 0)
          && output.getParent().getName().contains("=")) {
        for (Path cousins :
            siblings.partitionsIn(output.getParent().getParent(), output.getParent())) {
          beside.addAll(siblings.partitionsIn(cousins, output));
        }
      }

      beside.stream()
          .filter(folder -> BY_NAME.compare(folder, output) < 0)
          .sorted(BY_NAME.reversed())
          .forEach(siblings.folders::add);
      beside.stream()
          .filter(folder -> BY_NAME.compare(folder, output) > 0)
          .sorted(BY_NAME)
          .forEach(siblings.folders::add);
    }
    return siblings;
  }

  /**
   * The folders in {@code parent} that are partitions by the same column as {@code own}, except
   * {@code own} itself.
   */
  private List<Path> partitionsIn(Path parent, Path own) throws IOException {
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

  /** The siblings that come before the output, nearest first. */
  Stream<Path> earlier() {
    return folders.stream().filter(folder -> BY_NAME.compare(folder, output) < 0);
  }

  /**
   * The columns of the output itself and of each sibling, nearest first, if the same kind of job
   * wrote them.
   */
  Stream<StructType> storedColumns() {
    return Stream.concat(Stream.of(output), folders.stream())
        .map(folder -> stored(folder, record -> record.job().equals(rule.job())))
        .filter(columns -> !columns.isEmpty());
  }

  /**
   * Compares each field with the nearest sibling that has it. A difference is refused. Under
   * --overwrite it gives a note that names every sibling to redo.
   */
  Optional<String> check(ResultLayout result) throws IOException {
    if (result.format() != OutputFormat.PARQUET) {
      return Optional.empty();
    }
    StructType columns = FileColumns.of(result.schema(), result.partitionColumns()).stored();
    Set<String> checked = new HashSet<>();
    for (Path sibling : folders) {
      List<SchemaMatch.Pair<StructField>> pairs =
          pairs(columns, sibling).filter(pair -> !checked.contains(pair.path())).toList();
      List<String> changes = changes(pairs.stream());
      if (!changes.isEmpty()) {
        return Optional.of(conflict(columns, sibling, changes));
      }
      pairs.stream()
          .filter(pair -> pair.stored() != null)
          .forEach(pair -> checked.add(pair.path()));
      if (pairs.stream().allMatch(pair -> pair.stored() != null)) {
        break;
      }
    }
    return Optional.empty();
  }

  private String conflict(StructType columns, Path sibling, List<String> changes)
      throws IOException {
    List<String> stale = new ArrayList<>();
    Path table = output.getParent();
    for (Path folder : folders) {
      if (!changes(pairs(columns, folder)).isEmpty()) {
        stale.add(StringUtils.removeStart(Storage.display(folder), Storage.display(table) + "/"));
      }
    }
    Collections.sort(stale);
    String redo =
        Messages.count(stale.size(), "other partition")
            + " with the new types: "
            + Messages.some(stale, 30);
    if (rule.replace() == RerunRule.Replace.ANY) {
      return "The table cannot be read as one until you redo " + redo;
    }
    Path record = Storage.child(output, RunFile.NAME);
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

  private static List<String> changes(Stream<SchemaMatch.Pair<StructField>> pairs) {
    List<String> changes = new ArrayList<>();
    pairs.forEach(
        pair -> {
          if (pair.stored() != null
              && pair.own() != null
              && !SchemaMatch.typeName(pair.stored()).equals(SchemaMatch.typeName(pair.own()))) {
            changes.add(
                pair.path()
                    + " was "
                    + SchemaMatch.typeName(pair.stored())
                    + " and is "
                    + SchemaMatch.typeName(pair.own()));
          }
        });
    return changes;
  }

  /** The result's own fields, each with the sibling's if it has one. */
  private Stream<SchemaMatch.Pair<StructField>> pairs(StructType columns, Path sibling) {
    return MATCH
        .pairs(columns, DataTypes.createStructField("root", stored(sibling), false))
        .stream()
        .filter(pair -> pair.own() != null);
  }

  /**
   * A sibling's columns. There are none unless it is a Parquet output of logsieve that this user
   * can read.
   */
  private StructType stored(Path folder) {
    return stored(
        folder,
        record ->
            record.isParquet()
                && (folder.getParent().equals(output.getParent())
                    || record.job().equals(rule.job())));
  }

  private StructType stored(Path folder, Predicate<RunFile> counts) {
    try {
      RunFile record = RunFile.read(storage, Storage.child(folder, RunFile.NAME));
      return counts.test(record) ? StructType.fromDDL(record.schema()) : new StructType();
    } catch (Exception unknown) {
      // Scala throws checked exceptions that Java cannot name in a catch clause.
      return new StructType();
    }
  }
}
