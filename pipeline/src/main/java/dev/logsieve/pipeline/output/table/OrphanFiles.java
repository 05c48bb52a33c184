package dev.logsieve.pipeline.output.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.reader.files.Parallel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.spark.actions.SparkActions;
import org.apache.iceberg.util.LocationUtil;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/**
 * Finds the files in a table's location that it does not name, with Iceberg's own action.
 *
 * <p>A young one may be about to be committed, unless it was committed before. So the data files of
 * old snapshots are noted before those expire. If the run is killed before it has deleted them, the
 * next one need not wait until they are old.
 */
record OrphanFiles(TableName name, Supplier<Table> table, Engine engine, OtherRuns runs) {
  /**
   * The orphans of a table.
   *
   * @param young data files that a running writer may still commit
   * @param notes the notes that are settled once the abandoned files are deleted
   * @param otherTable a metadata file of another table in the same location, whose files look like
   *     orphans
   */
  record Found(
      List<String> abandoned,
      List<String> young,
      List<String> notes,
      Optional<String> otherTable) {}

  private String notes(Table current) {
    return new RecordsFolder(name, current).path() + "/_expiring";
  }

  void noteFilesOfOldSnapshots(Table current) throws IOException {
    Set<ManifestFile> manifests = new HashSet<>();
    current.snapshots().forEach(snapshot -> manifests.addAll(snapshot.dataManifests(current.io())));
    List<ManifestFile> live = current.currentSnapshot().dataManifests(current.io());
    live.forEach(manifests::remove);
    Set<String> names = fileNames(current, manifests);
    names.removeAll(fileNames(current, live));
    TableFiles.of(current)
        .write(notes(current) + "/" + UUID.randomUUID(), String.join("\n", names).getBytes(UTF_8));
  }

  private static Set<String> fileNames(Table current, Collection<ManifestFile> manifests)
      throws IOException {
    Set<String> names = ConcurrentHashMap.newKeySet();
    Parallel.forEach(
        manifests,
        manifest -> {
          try (CloseableIterable<String> paths =
              ManifestFiles.readPaths(manifest, current.io(), current.specs())) {
            paths.forEach(path -> names.add(FilenameUtils.getName(path)));
          }
        });
    return names;
  }

  Found find() throws IOException {
    Table before = table.get();
    TableFiles files = TableFiles.of(before);
    List<String> notes = files.list(notes(before)).toList();
    Set<String> committedOnce = new HashSet<>();
    for (String note : notes) {
      new String(files.read(note), UTF_8).lines().forEach(committedOnce::add);
    }
    // The work folders are private, and may go while they are listed.
    String location = LocationUtil.stripTrailingSlash(before.location());
    Map<String, FileInfo> listed =
        Stream.of(DataFolder.root(before), location + "/metadata")
            .filter(folder -> folder.startsWith(location + "/"))
            .flatMap(files::listWithTimes)
            .filter(file -> !FilenameUtils.getName(file.location()).startsWith("."))
            .collect(Collectors.toMap(FileInfo::location, file -> file, (first, same) -> first));

    List<String> abandoned = new ArrayList<>();
    List<String> young = new ArrayList<>();
    Set<String> orphans = unnamed(listed.keySet());
    Optional<String> otherTable =
        orphans.stream().filter(file -> isOfAnotherTable(before, file)).findFirst();
    for (String orphan : orphans) {
      if (committedOnce.contains(FilenameUtils.getName(orphan))
          || (otherTable.isEmpty() && runs.hasAbandoned(requireNonNull(listed.get(orphan))))) {
        abandoned.add(orphan);
      } else if (otherTable.isEmpty() && !orphan.contains("/metadata/")) {
        young.add(orphan);
      }
    }
    return new Found(abandoned, young, notes, otherTable);
  }

  /**
   * A table that is renamed keeps its location, and a new one with its old name may get the same.
   */
  private static boolean isOfAnotherTable(Table own, String file) {
    try {
      TableMetadata metadata =
          file.endsWith(".metadata.json") ? TableMetadataParser.read(own.io(), file) : null;
      return metadata != null
          && !own.uuid().toString().equals(metadata.uuid())
          && metadata.currentSnapshot() != null;
    } catch (UncheckedIOException
        | NotFoundException
        | IllegalArgumentException halfWrittenOrGone) {
      return false;
    }
  }

  /** The table is loaded after the listing, so it has every listed file that has been committed. */
  private Set<String> unnamed(Set<String> listed) throws IOException {
    Dataset<Row> files =
        engine
            .spark()
            .createDataset(List.copyOf(listed), Encoders.STRING())
            .toDF("file_path")
            .withColumn("last_modified", functions.lit(Instant.EPOCH));
    Set<String> orphans = ConcurrentHashMap.newKeySet();
    engine.describing(
        "maintain: find orphan files",
        () ->
            SparkActions.get(engine.spark())
                .deleteOrphanFiles(table.get())
                .compareToFileList(files)
                .location(StringUtils.getCommonPrefix(listed.toArray(String[]::new)))
                .deleteWith(orphans::add)
                .execute());
    return orphans;
  }

  void delete(Found found) throws IOException {
    TableFiles files = TableFiles.of(table.get());
    Parallel.forEach(found.abandoned, files.io()::deleteFile);
    found.notes.forEach(files.io()::deleteFile);
    runs.deleteWorkFolders();
  }
}
