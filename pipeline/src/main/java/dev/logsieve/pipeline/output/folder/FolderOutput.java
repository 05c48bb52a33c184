package dev.logsieve.pipeline.output.folder;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.output.Output;
import dev.logsieve.pipeline.output.Staging;
import dev.logsieve.pipeline.output.record.FailureReport;
import dev.logsieve.pipeline.output.record.RerunRule;
import dev.logsieve.pipeline.output.record.RunFile;
import dev.logsieve.pipeline.output.write.Contents;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Entry;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Paths;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.types.StructType;

/**
 * A folder to publish to.
 *
 * @param folder the real path, behind any links and viewfs mounts
 */
public record FolderOutput(Storage storage, Path folder) implements Output {
  private static final String WORK_FOLDER = ".logsieve";
  private static final int DAYS_LOOKED_BACK = 366;
  private static final Set<String> SCHEMES = Set.of("file", "hdfs");

  /** Whether a path is on HDFS or the local disk, as far as its spelling tells. */
  public static boolean isOnDisk(String typed) {
    String scheme = StringUtils.substringBefore(typed, ":").toLowerCase(Locale.ROOT);
    return !Storage.isUri(typed) || SCHEMES.contains(scheme) || scheme.equals("viewfs");
  }

  /** Refuses a file system that cannot rename a folder atomically. */
  public static FolderOutput locate(Storage storage, String typed) throws IOException {
    if (isOnDisk(typed)) {
      Path folder = storage.real(storage.resolve(typed));
      if (folder.isRoot() || (folder + "/").contains("/" + WORK_FOLDER + "/")) {
        throw UserException.usage(
            "Cannot publish to " + typed + ".", "Choose a folder of its own.");
      }
      if (SCHEMES.contains(folder.toUri().getScheme())) {
        return new FolderOutput(storage, folder);
      }
    }
    throw UserException.usage(
        "Cannot publish to "
            + typed
            + ": only HDFS and the local file system can swap a folder whole.",
        "Write to one of those, or to an Iceberg table with --table.");
  }

  @Override
  public String name() {
    return Storage.display(folder);
  }

  @Override
  public String place() throws IOException {
    return storage.place(folder);
  }

  @Override
  public void recoverIfKilled() throws IOException {
    Swaps.recoverIfKilled(storage, folder);
  }

  /**
   * The folder must be absent, empty, or hold only an output that the rule lets the run replace.
   */
  @Override
  public void checkReplaceable(RerunRule rule) throws IOException {
    replaceableRows(rule);
  }

  /** Throws unless the run may replace all that is there, and returns the number of those rows. */
  long replaceableRows(RerunRule rule) throws IOException {
    Optional<Entry> status = storage.entry(folder);
    if (status.filter(entry -> entry.kind() == Entry.Kind.DENIED).isPresent()) {
      throw notWritable(folder, new AccessDeniedException(name()));
    }
    if (status.filter(entry -> !entry.isFolder()).isPresent()) {
      throw UserException.usage(
          "The output " + this + " is a file, or a link to nothing.", "Name a folder.");
    }
    Replacement.of(storage, folder).checkRemovable();
    Set<String> files = status.isEmpty() ? Set.of() : Contents.of(storage, folder).files();
    if (files.isEmpty()) {
      return 0;
    }
    if (!files.contains(RunFile.NAME)) {
      throw foreign(Messages.some(files, 5));
    }
    RunFile earlier;
    try {
      earlier = RunFile.read(storage, Storage.child(folder, RunFile.NAME));
    } catch (IOException unreadable) {
      throw foreign(RunFile.NAME + " (" + unreadable.getMessage() + ")");
    }
    files.removeAll(earlier.files());
    if (!files.isEmpty()) {
      throw foreign(Messages.some(files, 5));
    }
    rule.check(name(), earlier);
    return earlier.rows();
  }

  private UserException foreign(String names) {
    return UserException.usage(
        this + " holds files that logsieve did not write: " + names + ".",
        "It never deletes those. Move them away, or choose a new or empty folder.");
  }

  @Override
  public Stream<StructType> storedColumns(String job) throws IOException {
    return SiblingPartitions.of(this, new RerunRule(job, RerunRule.Replace.RERUN)).storedColumns();
  }

  /**
   * Looks in the earlier sibling partitions, then in the same path with an earlier date, and then
   * in the folder itself.
   */
  @Override
  public Optional<Long> previousRows(Optional<LocalDate> date) throws IOException {
    Stream<Path> siblings =
        SiblingPartitions.of(this, new RerunRule("", RerunRule.Replace.RERUN)).earlier();
    return Stream.concat(siblings, date.stream().flatMap(this::onEarlierDays))
        .flatMap(earlier -> RunFile.in(storage, earlier).stream())
        .findFirst()
        .or(() -> date.flatMap(day -> RunFile.in(storage, folder).filter(own -> own.isBefore(day))))
        .map(RunFile::rows);
  }

  private Stream<Path> onEarlierDays(LocalDate day) {
    String path = folder.toString();
    return IntStream.rangeClosed(1, path.contains(day.toString()) ? DAYS_LOOKED_BACK : 0)
        .mapToObj(back -> new Path(path.replace(day.toString(), day.minusDays(back).toString())));
  }

  /** A reader would take the value from the folder's name, and hide the column's own. */
  @Override
  public boolean reserves(String column) {
    return StringUtils.containsIgnoreCase(folder.toString(), "/" + column + "=");
  }

  @Override
  public Staging staging(Engine engine, RerunRule rule) {
    return new FolderStaging(this, rule);
  }

  @Override
  public void report(FailureReport report) throws IOException {
    OutputFileSystem.writePrivately(storage, reportFile(), report.withData());
  }

  Path reportFile() {
    return Storage.child(workFolder(folder), FailureReport.NAME);
  }

  /** Where an output's lock, work in progress and failure report live. */
  static Path workFolder(Path output) {
    return Storage.child(output.getParent(), WORK_FOLDER + "/" + output.getName());
  }

  /**
   * Where the work folders go of an output that has no place for them on a disk. {@code what} names
   * it, for a message.
   */
  public static Path temporary(Engine engine, String what) throws IOException {
    if (engine.context().isLocal()) {
      return Storage.of(
          Paths.get(
              StringUtils.substringBefore(
                  engine
                      .context()
                      .getConf()
                      .get("spark.local.dir", FileUtils.getTempDirectoryPath()),
                  ",")));
    }
    Path home = engine.storage().home();
    if (Storage.isLocal(home) || !isOnDisk(home.toString())) {
      throw UserException.usage(
          "On a cluster, " + what + " needs HDFS for the run's work in progress.",
          "Set fs.defaultFS to one, or run on one machine.");
    }
    return engine.storage().real(Storage.child(home, WORK_FOLDER));
  }

  static UserException notWritable(Path output, IOException refused) {
    return UserException.usage(
        "Cannot write beside the output "
            + Storage.display(output)
            + ": "
            + Messages.reason(refused),
        "Choose an output in a folder that you may write to.");
  }

  @Override
  public String toString() {
    return name();
  }

  /**
   * Makes a folder, unless it is there, with the owner and the permissions of the most private of
   * some others.
   */
  public static void createLike(Storage storage, Path folder, List<Path> models)
      throws IOException {
    List<Entry> present = new ArrayList<>();
    for (Path model : models) {
      storage.entry(model).ifPresent(present::add);
    }
    Optional<Entry> model =
        present.stream().min(Comparator.comparingInt(entry -> Integer.bitCount(entry.mode())));
    if (model.isPresent()
        && isOnDisk(folder.toString())
        && isOnDisk(model.get().path().toString())
        && !storage.exists(folder)) {
      Replacement.of(storage, folder).createLike(model.get().path());
    }
  }
}
