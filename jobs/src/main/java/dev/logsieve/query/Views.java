package dev.logsieve.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.job.Inputs;
import dev.logsieve.pipeline.scan.Rows;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.error.Values;
import dev.logsieve.reader.files.Entry;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.InputFile;
import dev.logsieve.reader.files.LineLimit;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.files.TaskPlanner;
import dev.logsieve.reader.scan.Accounting;
import dev.logsieve.reader.scan.BatchScan;
import dev.logsieve.reader.scan.ReaderFactory;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The files that a query can join with the logs, each under a name of the user's. */
final class Views {
  static final String KEY = "query.views";

  private static final byte[] PARQUET = "PAR1".getBytes(UTF_8);

  private Views() {}

  static void checkNames(Set<String> names) {
    for (String name : names) {
      if (!name.matches("[\\p{L}_][\\p{L}\\p{N}_]*") || name.equals("logs")) {
        throw Values.wrong(name, "a name of letters, digits and _, other than logs");
      }
    }
  }

  static Inputs.Other input(String name, String path) {
    return new Inputs.Other(KEY + "." + name, "--view " + name, List.of(path));
  }

  /** The first file's first bytes say whether it is Parquet. */
  static Dataset<Row> load(Engine engine, String name, FileListing listing, LineLimit maxLine)
      throws IOException {
    Storage storage = engine.storage();
    InputFile first =
        InputFile.spread(listing.files(), 1).stream()
            .findFirst()
            .orElseThrow(
                () ->
                    UserException.data(
                        "The view " + name + " has no data: " + listing.roots() + ".",
                        "Check its path."));
    try (InputStream bytes = storage.open(first.path(), 0)) {
      if (Arrays.equals(bytes.readNBytes(PARQUET.length), PARQUET)) {
        return parquet(engine, listing, first);
      }
    }
    CsvView format = CsvView.of(storage, first, maxLine);
    BatchScan scan =
        new BatchScan(
            name,
            format.schema(),
            TaskPlanner.plan(
                storage, listing.files(), file -> false, engine.taskBytes(listing), engine.cores()),
            new ReaderFactory(format, Accounting.none(), engine.hadoop()),
            OptionalLong.of(2 * listing.weight()));
    return new Rows(engine, scan).dataFrame();
  }

  /** A folder's name=value subfolders become columns. */
  private static Dataset<Row> parquet(Engine engine, FileListing listing, InputFile first)
      throws IOException {
    Path typed = engine.storage().resolve(first.argument());
    DataFrameReader reader = engine.reader().option("mergeSchema", true);
    if (engine.storage().entry(typed).filter(Entry::isFolder).isPresent()) {
      reader.option("basePath", typed.toString());
    }
    return reader.parquet(
        listing.files().stream().map(file -> file.path().toString()).toArray(String[]::new));
  }
}
