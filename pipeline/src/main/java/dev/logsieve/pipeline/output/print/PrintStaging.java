package dev.logsieve.pipeline.output.print;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.console.StandardOutput;
import dev.logsieve.pipeline.console.TextTable;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.error.Cleanup;
import dev.logsieve.pipeline.output.Committer;
import dev.logsieve.pipeline.output.Output;
import dev.logsieve.pipeline.output.Staging;
import dev.logsieve.pipeline.output.folder.OutputFileSystem;
import dev.logsieve.pipeline.output.write.FileTarget;
import dev.logsieve.pipeline.output.write.OutputFormat;
import dev.logsieve.pipeline.output.write.Preview;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.output.write.ResultLayout;
import dev.logsieve.pipeline.output.write.ResultReader;
import dev.logsieve.pipeline.output.write.ResultWriter;
import dev.logsieve.pipeline.output.write.Written;
import dev.logsieve.pipeline.spark.InternalRows;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.IORunnable;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Holds a result back until the whole input has proved good, so that a part is never printed as if
 * it were all. A table's few rows wait in memory, and csv and jsonl in the work folder.
 */
final class PrintStaging implements Staging, Committer {
  private static final int TABLE_ROWS = 100;
  private static final int TABLE_CELL = 120;

  private final PrintedOutput output;
  private final Storage storage;
  private final Path workFolder;
  private IORunnable printing = () -> {};

  PrintStaging(PrintedOutput output, Storage storage, Path workFolder) {
    this.output = output;
    this.storage = storage;
    this.workFolder = workFolder;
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
  public Optional<String> checkColumns(ResultLayout result) {
    return Optional.empty();
  }

  @Override
  public void open(List<Committer> committers) throws IOException {
    committers.add(this);
    storage.createFolder(workFolder.getParent());
    OutputFileSystem.of(storage, workFolder).createPrivateFolder(workFolder);
  }

  @Override
  public Written write(Engine engine, Result result) throws IOException {
    if (result.format() == OutputFormat.TABLE) {
      return collect(result.rows());
    }
    printing =
        () ->
            new FilePrinter(output.console(), result.format())
                .print(engine.context().hadoopConfiguration(), rowsFolder());
    return ResultWriter.write(engine, result, rowsFolder());
  }

  private Path rowsFolder() {
    return Storage.child(workFolder, "rows");
  }

  @Override
  public Dataset<Row> read(Engine engine, ResultLayout result, Written written) {
    return ResultReader.read(engine, result, rowsFolder());
  }

  private Written collect(Dataset<Row> result) {
    // Two columns may have the same name.
    Dataset<Row> numbered =
        result.toDF(
            IntStream.range(0, result.columns().length)
                .mapToObj(column -> "c" + column)
                .toArray(String[]::new));
    List<Row> rows =
        InternalRows.collect(
            numbered
                .select(
                    Stream.of(numbered.schema().fields())
                        .map(field -> Preview.shown(field, TABLE_CELL + 1))
                        .toArray(Column[]::new))
                .limit(TABLE_ROWS + 1));
    List<Row> shown = rows.subList(0, Math.min(TABLE_ROWS, rows.size()));
    printing =
        () -> {
          output.console().out().println(TextTable.of(result.columns(), shown, TABLE_CELL));
          if (rows.size() > TABLE_ROWS) {
            output
                .console()
                .err()
                .println(
                    "These are the first "
                        + TABLE_ROWS
                        + " rows. --format csv or jsonl prints all.");
          }
        };
    return Written.bySpark(shown.size());
  }

  @Override
  public FileTarget openTarget(ResultLayout result, long heap) {
    throw new IllegalStateException("the scan writes no printed result");
  }

  @Override
  public void seal(Written written, List<Path> rejects, ObjectNode details) {}

  /**
   * Printing can wait for its reader for ever. It is done here and not in the commit, which no
   * signal interrupts.
   */
  @Override
  public void prepare() throws IOException {
    printing.run();
    PrintStream out = output.console().data();
    if (out.checkError() && !(out instanceof StandardOutput real && real.isPipeClosed())) {
      throw UserException.environment(
          "Could not write the whole result to stdout.", "Check that its disk has room.");
    }
  }

  @Override
  public void commit() {}

  @Override
  public void close() {
    Cleanup.attempt("delete " + Storage.display(workFolder), () -> storage.delete(workFolder));
  }

  @Override
  public String rejectsFolder() {
    return "no folder";
  }

  @Override
  public long replacedRows() {
    return 0;
  }

  @Override
  public String toString() {
    return output.toString();
  }
}
