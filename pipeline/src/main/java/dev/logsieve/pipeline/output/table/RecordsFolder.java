package dev.logsieve.pipeline.output.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.error.Cleanup;
import dev.logsieve.pipeline.output.folder.FolderOutput;
import dev.logsieve.pipeline.output.record.FailureReport;
import dev.logsieve.reader.error.Secrets;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Parallel;
import dev.logsieve.reader.files.Storage;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.util.LocationUtil;

/**
 * The folder with all that logsieve keeps about a table: the records of its runs, their rejects,
 * and the list of its files. It lies beside the table's location, since some engines delete
 * everything in there that Iceberg's metadata does not name.
 */
record RecordsFolder(TableName name, Table table) {
  /** The table property that names the folder. */
  private static final String PATH = "logsieve.records";

  /** The table property by which a user has the folder made elsewhere. */
  private static final String PARENT = "logsieve.records-parent";

  /** The folder's name in the table's location, before 0.4.0. */
  private static final String OLD_NAME = "_logsieve";

  /** A table that was made like another may have that one's properties. */
  boolean isNamed() {
    return table.properties().getOrDefault(PATH, "").endsWith(folderName());
  }

  private String folderName() {
    return "/" + OLD_NAME + "-" + table.uuid();
  }

  private String location() {
    return LocationUtil.stripTrailingSlash(table.location());
  }

  private String old() {
    return location() + "/" + OLD_NAME;
  }

  private TableFiles files() {
    return TableFiles.of(table);
  }

  private String own() {
    return isNamed()
        ? requireNonNull(table.properties().get(PATH))
        : LocationUtil.stripTrailingSlash(
                table
                    .properties()
                    .getOrDefault(PARENT, StringUtils.substringBeforeLast(location(), "/")))
            + folderName();
  }

  boolean hasOldRecords() {
    return files().list(old()).findAny().isPresent();
  }

  /** Whether the records are still where, and as, an earlier release stored them. */
  boolean isOld() {
    return !isNamed() && hasOldRecords();
  }

  String path() {
    return isOld() ? old() : own();
  }

  /**
   * Makes the folder, moves any old records into it, and names it in the table. The old records are
   * deleted last, so a run that is killed loses nothing, and the next one goes on. It throws
   * CommitFailedException if another writer came first.
   */
  void establish(Storage storage) throws IOException {
    if (!isNamed()) {
      create(storage);
    }
    boolean hasOld = hasOldRecords();
    if (hasOld) {
      copyOldRecords();
    }
    if (!isNamed()) {
      table.updateProperties().set(PATH, own()).commit();
    }
    if (hasOld) {
      Cleanup.attempt("delete " + old() + ", which has moved", () -> files().deleteFolder(old()));
    }
  }

  /** Makes the folder, as private as the table, unless it is there. */
  void create(Storage storage) throws IOException {
    String label = own() + "/_table.txt";
    try {
      if (!files().exists(label)) {
        if (FolderOutput.isOnDisk(location()) && FolderOutput.isOnDisk(own())) {
          List<Path> models = new ArrayList<>();
          for (String model : List.of(location(), old())) {
            models.add(storage.real(storage.resolve(model)));
          }
          FolderOutput.createLike(storage, storage.real(storage.resolve(own())), models);
        }
        writeLabel(label);
      }
    } catch (IOException | RuntimeException refused) {
      throw UserException.environment(
          "Cannot make "
              + Secrets.mask(own())
              + " for the records of "
              + name
              + ": "
              + ExceptionUtils.getRootCauseMessage(refused).lines().findFirst().orElse(""),
          "Allow that, or name a folder that is as private as the table: ALTER TABLE %s SET TBLPROPERTIES ('%s' = 'FOLDER')."
              .formatted(name, PARENT));
    }
  }

  /** On HDFS, a racing run that writes the same label makes this one's write fail. */
  private void writeLabel(String label) throws IOException {
    try {
      files()
          .write(
              label,
              ("The records and rejects of logsieve's loads of " + name + "\n").getBytes(UTF_8));
    } catch (IOException | RuntimeException failure) {
      if (!files().exists(label)) {
        throw failure;
      }
    }
  }

  /**
   * A failure report is left behind, since only its owner may read it, and the next run replaces
   * it.
   */
  private void copyOldRecords() throws IOException {
    String marker = "/" + OLD_NAME + "/";
    try {
      Parallel.forEach(
          files().list(old()).toList(),
          file -> {
            String inside = StringUtils.substringAfterLast(file, marker);
            if (!inside.startsWith(FileLists.FOLDER + "/")
                && !inside.endsWith(FailureReport.NAME)) {
              files().copy(file, own() + "/" + inside);
            }
          });
      new FileLists(name, files(), own(), false)
          .convertFrom(new FileLists(name, files(), old(), true));
    } catch (NotFoundException | FileNotFoundException gone) {
      throw new CommitFailedException(gone, "another run is moving its records");
    }
  }
}
