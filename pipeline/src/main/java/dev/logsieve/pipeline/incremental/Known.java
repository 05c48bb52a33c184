package dev.logsieve.pipeline.incremental;

import dev.logsieve.pipeline.output.record.Beginning;
import dev.logsieve.pipeline.output.record.FileList;
import dev.logsieve.pipeline.output.record.LoadedContent;
import dev.logsieve.pipeline.output.record.LoadedFile;
import dev.logsieve.reader.files.InputFile;
import dev.logsieve.reader.rows.FolderColumns;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/** The entries of a table's list that bear on the files that are in the input now. */
final class Known {
  private final FolderColumns folders;

  /** The entries of the files that are new or changed. */
  private final Map<String, LoadedFile> byName = new HashMap<>();

  /** The newest entry of each content that is no copy, by its key. */
  private final Map<Long, LoadedFile> contents = new LinkedHashMap<>();

  /** The unchanged files, by the key of their content. */
  private final Map<Long, List<Unchanged>> unchanged = new HashMap<>();

  /** The contents that are not held back, by {@link Beginning#first}. */
  private Map<Long, List<LoadedContent>> byFirst = Map.of();

  private final Map<Path, String> valuesByFolder = new ConcurrentHashMap<>();

  /** A file that is as its entry says. */
  record Unchanged(LoadedFile entry, InputFile file) {}

  Known(FolderColumns folders) {
    this.folders = folders;
  }

  void addUnchanged(LoadedFile entry, InputFile file) {
    unchanged
        .computeIfAbsent(entry.content().key(), first -> new ArrayList<>(1))
        .add(new Unchanged(entry, file));
  }

  void addChanged(LoadedFile entry) {
    byName.put(entry.name(), entry);
  }

  /** Looks up what some files may continue, repeat or replace. */
  void lookUp(FileList list, List<Probe> probes) throws IOException {
    if (!probes.isEmpty()) {
      list.contents(
              byName.values().stream()
                  .map(entry -> entry.content().key())
                  .collect(Collectors.toSet()),
              probes.stream()
                  .flatMap(probe -> probe.beginnings().stream())
                  .flatMap(own -> Stream.of(own, new Beginning(own.first(), 0, 0)))
                  .toList())
          .forEach(entry -> contents.putIfAbsent(entry.content().key(), entry));
      byFirst =
          contents.values().stream()
              .filter(entry -> !entry.isHeld())
              .map(LoadedFile::content)
              .collect(Collectors.groupingBy(content -> content.beginning().first()));
    }
  }

  /** Whether a content is one record, and other logs begin with that too. */
  boolean isStartUpLine(LoadedFile entry) {
    LoadedContent own = entry.content();
    return own.isSingleRecord()
        && byFirst.getOrDefault(own.beginning().first(), List.of()).stream()
            .anyMatch(
                other -> !other.id().equals(own.id()) && other.sample().mayBeginLike(own.sample()));
  }

  Collection<LoadedFile> contents() {
    return contents.values();
  }

  Collection<LoadedFile> changed() {
    return byName.values();
  }

  Optional<LoadedFile> byName(Probe probe) {
    return Optional.ofNullable(byName.get(probe.name()));
  }

  /** The entry that says how much of this entry's content is loaded now. */
  Optional<LoadedFile> latest(LoadedFile entry) {
    return Optional.ofNullable(contents.get(entry.content().key()));
  }

  /** The unchanged files that have all that is loaded of a content. */
  List<Unchanged> holders(LoadedFile latest) {
    return unchanged.getOrDefault(latest.content().key(), List.of()).stream()
        .filter(file -> file.entry.content().loaded().equals(latest.content().loaded()))
        .toList();
  }

  /**
   * The values of this run's folder columns for a path. Equal bytes with other values are other
   * rows.
   */
  String folderValues(String path) {
    return folders.schema().isEmpty()
        ? ""
        : valuesByFolder.computeIfAbsent(new Path(path).getParent(), folders::describe);
  }

  /** A content that was loaded before its path had the folders fits any values. */
  boolean hasSameFolderValues(LoadedFile entry, Probe probe) {
    return List.of(folderValues("/none"), folderValues(probe.path()))
        .contains(folderValues(entry.path()));
  }
}
