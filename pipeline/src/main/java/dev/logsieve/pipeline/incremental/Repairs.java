package dev.logsieve.pipeline.incremental;

import dev.logsieve.reader.error.Secrets;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.InputFile;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.collections4.SetUtils;
import org.apache.hadoop.fs.Path;

/** The files that the user has named with --reload and --mark-loaded. */
public record Repairs(Set<Path> reload, Set<Path> mark) {
  public static final Repairs NONE = new Repairs(Set.of(), Set.of());

  /**
   * Throws unless each path or glob names a file of the input, and no file is named by both flags.
   */
  public static Repairs of(
      Storage storage, FileListing input, List<String> reload, List<String> mark)
      throws IOException {
    Repairs repairs =
        new Repairs(
            among(storage, input, reload, "--reload"),
            among(storage, input, mark, "--mark-loaded"));
    for (Path both : SetUtils.intersection(repairs.reload, repairs.mark)) {
      throw UserException.usage(
          "Both --reload and --mark-loaded name " + Storage.display(both) + ".",
          "Give each file to one of them.");
    }
    return repairs;
  }

  private static Set<Path> among(
      Storage storage, FileListing input, List<String> typedPaths, String flag) throws IOException {
    Set<Path> chosen = new HashSet<>();
    for (String typed : typedPaths) {
      List<Path> files = filesAt(storage, input, typed, flag);
      if (files.isEmpty()) {
        throw UserException.usage(
            flag + " " + Secrets.mask(typed) + " names no readable file of the input.",
            "Give a path or a glob among "
                + Secrets.mask(input.roots())
                + ". A member of an archive is settled with its archive.");
      }
      chosen.addAll(files);
    }
    return chosen;
  }

  /** A file is found by its real place, however its path was typed. */
  private static List<Path> filesAt(Storage storage, FileListing input, String typed, String flag)
      throws IOException {
    Set<Path> named;
    try {
      named =
          FileListing.ofLanding(storage, List.of(typed), flag).places().keySet().stream()
              .map(input.places()::get)
              .filter(Objects::nonNull)
              .collect(Collectors.toSet());
    } catch (UserException noSuchPath) {
      return List.of();
    }
    return input.files().stream().map(InputFile::path).filter(named::contains).toList();
  }

  boolean names(InputFile file) {
    return reload.contains(file.path()) || mark.contains(file.path());
  }
}
