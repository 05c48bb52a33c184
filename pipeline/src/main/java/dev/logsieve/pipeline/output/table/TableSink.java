package dev.logsieve.pipeline.output.table;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.output.folder.FailureReport;
import dev.logsieve.pipeline.output.folder.OutputFileSystem;
import dev.logsieve.pipeline.output.folder.Publication;
import dev.logsieve.pipeline.output.folder.Sink;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.pipeline.output.record.RerunRule;
import dev.logsieve.pipeline.output.record.RunFile;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.output.write.ResultWriter;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.Secrets;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SerializableTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileIO;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * One run's load of a date. All its files are in folders of its own, which nothing names until the
 * one snapshot that replaces the date's rows. It needs no lock, as the commit checks once more what
 * it replaces.
 */
final class TableSink implements Sink {
  private static final DateTimeFormatter SEALED =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmssSSS'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  private final TableOutput output;
  private final Engine engine;
  private final RerunRule rule;
  private final String id = UUID.randomUUID().toString();
  private final Path workFolder;
  private final Abort.Registration onAbort;

  /** The folders to delete at the end. They are kept if a snapshot may name their files. */
  private final List<String> uncommitted = new CopyOnWriteArrayList<>();

  private volatile @Nullable Load load;
  private String recordFolder = "";
  private volatile @Nullable TableCommit commit;

  /** The table as the files were written for it, and those files. */
  private record Load(Loads loads, Schema schema, List<DataFile> files) {}

  TableSink(TableOutput output, Engine engine, RerunRule rule, Path workFolders) {
    this.output = output;
    this.engine = engine;
    this.rule = rule;
    this.workFolder = Storage.child(workFolders, id);
    this.onAbort = Abort.then(failure -> clearUp());
  }

  @Override
  public Path workFolder() {
    return workFolder;
  }

  @Override
  public Optional<Path> resultFolder() {
    return Optional.empty();
  }

  @Override
  public void hideReplacedRows(SparkSession spark) {
    output.hideReplacedRows(spark);
  }

  @Override
  public void begin() throws IOException {
    try {
      engine.storage().createFolder(workFolder.getParent());
      OutputFileSystem.of(engine.storage(), workFolder).createPrivateFolder(workFolder);
    } catch (java.nio.file.FileSystemException | AccessControlException refused) {
      throw UserException.usage(
          "Cannot write to "
              + Storage.display(workFolder.getParent())
              + " for "
              + output
              + ": "
              + Messages.reason(refused),
          "Choose a table whose location you may write to.");
    }
  }

  @Override
  public ResultWriter.Written write(Engine session, Result result) throws IOException {
    Loads loads = output.loads(output.fittedTo(result, rule));
    Load started = new Load(loads, loads.table().schema(), new ArrayList<>());
    String folder = DataFolder.location(loads, id);
    load = started;
    uncommitted.add(folder);
    return ResultWriter.writeQuickly(
        session,
        result,
        new Path(folder),
        rows -> {
          started.files.addAll(
              DataFolder.write(session, rows, result.partitionColumns(), loads, folder));
          return started.files.stream().map(DataFile::recordCount).toList();
        });
  }

  @Override
  public void seal(ResultWriter.Written written, List<Path> rejects, ObjectNode details)
      throws IOException {
    Load sealed = requireNonNull(load);
    recordFolder = sealed.loads.folder() + "/" + SEALED.format(Instant.now()) + "-" + id;
    uncommitted.add(recordFolder);
    List<String> rejectNames =
        engine.describing(
            "copy the rejects to the table", () -> copyRejects(rejects, sealed.loads.table()));
    ObjectNode record =
        rule.record(
            details,
            sealed.files.stream().map(file -> Secrets.mask(file.location())).toList(),
            rejectNames);
    ((ObjectNode) record.get("output"))
        .put("table", sealed.loads.name().toString())
        .put("partitions", sealed.files.stream().map(DataFile::partition).distinct().count());
    TableFiles.of(sealed.loads.table()).write(record(), Json.bytes(record));
    commit =
        new TableCommit(
            output,
            rule,
            sealed.loads.table(),
            sealed.schema,
            sealed.files,
            record(),
            sealed.loads.summary(record(), record));
  }

  /** Tasks do it, as there may be a file for each split. It gives their new names. */
  private List<String> copyRejects(List<Path> rejects, Table table) {
    if (rejects.isEmpty()) {
      return List.of();
    }
    TableFiles target = TableFiles.of(SerializableTable.copyOf(table));
    Broadcast<SerializableConfiguration> hadoop = engine.hadoop();
    String folder = recordFolder + "/" + RunFile.REJECTED;
    engine
        .context()
        .parallelize(
            rejects.stream().map(Path::toString).toList(), Math.min(rejects.size(), engine.cores()))
        .foreachPartition(
            own -> {
              Storage storage = new Storage(hadoop.value().value());
              FileIO io = target.io();
              try (io) {
                while (own.hasNext()) {
                  Path file = new Path(own.next());
                  try (InputStream from = storage.open(file, 0);
                      OutputStream to = target.create(folder + "/" + file.getName())) {
                    from.transferTo(to);
                  }
                }
              }
            });
    return rejects.stream().map(file -> RunFile.REJECTED + "/" + file.getName()).toList();
  }

  private String record() {
    return recordFolder + "/" + RunFile.NAME;
  }

  @Override
  public String name() {
    return requireNonNull(load).loads.name().toString();
  }

  @Override
  public String rejectsFolder() {
    return Secrets.mask(recordFolder) + "/" + RunFile.REJECTED;
  }

  @Override
  public long replacedRows() {
    return requireNonNull(commit).replacedRows();
  }

  @Override
  public void prepareCommit() throws IOException {
    requireNonNull(commit).check();
  }

  @Override
  public void commit() throws IOException {
    TableCommit sealed = requireNonNull(commit);
    sealed.run();
    Loads loads = requireNonNull(load).loads;
    TableFiles files = TableFiles.of(loads.table());
    Publication.quietly(() -> files.write(recordFolder + "/" + RunFile.SUCCESS, new byte[0]));
    Publication.quietly(() -> files.io().deleteFile(loads.folder() + "/" + FailureReport.NAME));
  }

  private void clearUp() {
    Publication.quietly(() -> engine.storage().delete(workFolder));
    if (commit != null && commit.mayHaveLanded()) {
      return;
    }
    for (String folder : uncommitted) {
      Publication.quietly(
          () -> TableFiles.of(requireNonNull(load).loads.table()).deleteFolder(folder));
    }
  }

  @Override
  public void close() {
    try (onAbort) {
      Abort.unlessAborted(this::clearUp);
    }
  }

  @Override
  public String toString() {
    return output.toString();
  }
}
