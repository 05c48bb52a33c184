package dev.logsieve.pipeline.output.table;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.output.Committer;
import dev.logsieve.pipeline.output.Output;
import dev.logsieve.pipeline.output.Staging;
import dev.logsieve.pipeline.output.record.InputSchema;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.pipeline.output.record.RerunRule;
import dev.logsieve.pipeline.output.record.RunFile;
import dev.logsieve.pipeline.output.write.FileTarget;
import dev.logsieve.pipeline.output.write.FileWrite;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.output.write.ResultLayout;
import dev.logsieve.pipeline.output.write.Written;
import dev.logsieve.pipeline.output.write.parquet.QuickParquet;
import dev.logsieve.pipeline.spark.HiddenRows;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.Secrets;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.SerializableTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileIO;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * One run's load of a table, by date or incremental. All its files are in folders of its own, which
 * nothing names until the commit. It needs no lock, since the commit checks once more what it
 * replaces.
 */
final class TableStaging implements Staging {

  private final TableOutput output;
  private final Engine engine;
  private final RerunRule rule;
  private final LoadMode mode;
  private final String id = UUID.randomUUID().toString();
  private final Path workFolder;
  private final TableCommitter committer;

  /** The table as the files are written for it. */
  private @Nullable Table fitted;

  private Map<String, String> properties = Map.of();
  private String recordFolder = "";

  TableStaging(TableOutput output, Engine engine, RerunRule rule, Path workFolders) {
    this.output = output;
    this.engine = engine;
    this.rule = rule;
    this.mode = output.mode(rule);
    this.workFolder = Storage.child(workFolders, id);
    this.committer = new TableCommitter(output, mode, engine.storage(), workFolder);
  }

  @Override
  public Output output() {
    return output;
  }

  @Override
  public Path workFolder() {
    return workFolder;
  }

  @Override
  public void hideReplacedRows(SparkSession spark) {
    if (mode instanceof LoadMode.ByDate) {
      HiddenRows.hide(spark, output.location(), TableLayout.LOAD_DATE, output.date());
    }
  }

  @Override
  public Optional<String> checkColumns(ResultLayout result) {
    Set<String> unknown = QuickParquet.unknownOptions(result.spark());
    if (!unknown.isEmpty()) {
      throw UserException.usage(
          "A table's files come from logsieve's own writer, which cannot honour "
              + String.join(", ", unknown)
              + ".",
          "Leave that out, or write to a folder with --output.");
    }
    Optional<Table> table = output.load();
    TableLayout layout = output.layout(result, table);
    if (table.isEmpty()) {
      return Optional.of("The table is new, at " + Secrets.mask(output.location()));
    }
    layout.check(table.get(), rule.replace());
    if (!layout.conflicts(table.get()).isEmpty()) {
      return Optional.of("The table takes this run's columns and partitions.");
    }
    List<String> changes = new SchemaChange(table.get(), layout.columns()).changes();
    return changes.isEmpty()
        ? Optional.empty()
        : Optional.of("In the table, " + Messages.some(changes, changes.size()) + ".");
  }

  @Override
  public void open(List<Committer> committers) throws IOException {
    committers.add(committer);
    try {

      committer.open();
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
  public Written write(Engine session, Result result) throws IOException {
    return FileWrite.run(result, openTarget(result.layout(), session.heapPerTask()));
  }

  @Override
  public FileTarget openTarget(ResultLayout result, long heap) throws IOException {
    fitted = output.fittedTo(result, rule);
    DataFolder target = DataFolder.of(output.loads(fitted), id, result, heap);
    committer.deleteUnlessCommitted(fitted, target.folder());
    return target;
  }

  @Override
  public Dataset<Row> read(Engine session, ResultLayout result, Written written) {
    return StagedRows.of(
        session, requireNonNull(fitted), result.schema().fieldNames(), dataFiles(written));
  }

  private static List<DataFile> dataFiles(Written written) {
    return written.files().stream().map(file -> ((DataFolder.File) file).data()).toList();
  }

  @Override
  public void remember(InputSchema schema) {
    properties = schema.properties();
  }

  @Override
  public void seal(Written written, List<Path> rejects, ObjectNode details) throws IOException {
    Table table = requireNonNull(fitted);
    Loads loads = output.loads(table);
    mode.stage(engine, table, id, committer);
    recordFolder = loads.folder() + "/" + RunLog.TIME.format(Instant.now()) + "-" + id;
    committer.deleteUnlessCommitted(table, recordFolder);
    List<DataFile> files = dataFiles(written);
    List<String> rejectNames =
        engine.describing("copy the rejects to the table", () -> copyRejects(rejects, table));
    ObjectNode record =
        rule.record(
            details,
            files.stream().map(file -> Secrets.mask(file.location())).toList(),
            rejectNames);
    ((ObjectNode) record.get("output"))
        .put("table", output.name())
        .put("partitions", files.stream().map(DataFile::partition).distinct().count());
    String location = recordFolder + "/" + RunFile.NAME;
    TableFiles.of(table).write(location, Json.bytes(record));
    committer.take(
        new TableCommitter.Load(
            table, files, location, loads.summary(location, record), properties));
  }

  /** Tasks do the copying, as there may be a file for each split. Returns the new names. */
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

  @Override
  public String rejectsFolder() {
    return Secrets.mask(recordFolder) + "/" + RunFile.REJECTED;
  }

  @Override
  public long replacedRows() {
    return committer.replacedRows();
  }
}
