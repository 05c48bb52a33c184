package dev.logsieve.pipeline.output.write;

import static org.apache.spark.sql.functions.col;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.output.write.format.CsvLine;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.rows.Schemas;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.LongAccumulator;

/** Writes a result's rows to a new folder, and counts them on the way. */
public final class ResultWriter {
  private static final String LOCAL_TIME_FORMAT = "yyyy-MM-dd'T'HH:mm:ss.SSSSSS";
  public static final String TIME_FORMAT = LOCAL_TIME_FORMAT + "XXX";

  private static final String FORMULA_START = "^[" + CsvLine.FORMULA_STARTS + "]";
  private static final Pattern PART_NUMBER = Pattern.compile("(?:^|/)part-(\\d+)[^/]*$");

  private final Result result;

  private ResultWriter(Result result) {
    this.result = result;
  }

  /** Uses logsieve's own writers where it can, and otherwise Spark's. */
  public static Written write(Engine engine, Result result, Path folder) throws IOException {
    if (FolderTarget.canWrite(result.layout())) {
      return FileWrite.run(result, FolderTarget.of(result.layout(), folder, engine.heapPerTask()));
    }
    // These count in the last stage, where Spark takes each partition's updates exactly once.
    LongAccumulator rows = new LongAccumulator();
    CollectionAccumulator<Integer> filledPartitions = new CollectionAccumulator<>();
    List.of(rows, filledPartitions).forEach(engine.context().sc()::register);
    UDF0<Boolean> counter =
        () -> {
          if (rows.isZero()) {
            filledPartitions.add(TaskContext.getPartitionId());
          }
          rows.add(1);
          return true;
        };
    // Being non-deterministic keeps it from being pushed down into an earlier stage.
    new ResultWriter(result)
        .save(
            result
                .rows()
                .filter(functions.udf(counter, DataTypes.BooleanType).asNondeterministic().apply()),
            folder);
    checkVisible(engine.storage(), folder, filledPartitions.value());
    return Written.bySpark(rows.sum());
  }

  /** Writes a result with Spark's own writers alone, and counts and checks nothing. */
  public static void writePlainly(Result result, Path folder) {
    new ResultWriter(result).save(result.rows(), folder);
  }

  private void save(Dataset<Row> rows, Path folder) {
    formatted(rows)
        .option("timeZone", "UTC")
        .option("timestampNTZFormat", LOCAL_TIME_FORMAT)
        .options(Storage.LOCAL_FILES)
        // Under algorithm 2, a task that fails while it commits leaves its files in the result.
        .option("mapreduce.fileoutputcommitter.algorithm.version", 1)
        .option("mapreduce.fileoutputcommitter.marksuccessfuljobs", false)
        .partitionBy(result.partitionColumns().toArray(String[]::new))
        .save(folder.toString());
  }

  private DataFrameWriter<Row> formatted(Dataset<Row> source) {
    return switch (result.format()) {
      case PARQUET -> source.write().format("parquet");
      case TABLE -> throw new IllegalStateException("a table is only printed");
      // The cast keeps the bytes as they are, valid UTF-8 or not.
      case TEXT ->
          source
              .select(column(source.columns()[0]).cast(DataTypes.StringType))
              .write()
              .format("text");
      case JSONL ->
          source
              .write()
              .format("json")
              .option("timestampFormat", TIME_FORMAT)
              .option("ignoreNullFields", false);
      case CSV ->
          source
              .select(Stream.of(source.schema().fields()).map(this::csvCell).toArray(Column[]::new))
              .write()
              .format("csv")
              .option("header", true)
              .option("escape", "\"")
              .option("ignoreLeadingWhiteSpace", false)
              .option("ignoreTrailingWhiteSpace", false)
              .option("timestampFormat", TIME_FORMAT)
              // A lone null or space would be a blank line, which readers skip.
              .option("quoteAll", isAlone(source) && hasText(source))
              .option("nullValue", isAlone(source) && !hasText(source) ? "\"\"" : "");
    };
  }

  private boolean isAlone(Dataset<Row> rows) {
    return rows.columns().length - result.partitionColumns().size() == 1;
  }

  private boolean hasText(Dataset<Row> rows) {
    return Stream.of(rows.schema().fields())
        .anyMatch(
            field ->
                !result.partitionColumns().contains(field.name())
                    && field.dataType().equals(DataTypes.StringType));
  }

  private Column csvCell(StructField field) {
    Column cell = column(field.name());
    if (result.partitionColumns().contains(field.name())) {
      return cell;
    }
    if (field.dataType().equals(DataTypes.StringType)) {
      cell = functions.regexp_replace(cell, FORMULA_START, "'$0");
    } else if (Schemas.isNested(field.dataType())) {
      cell =
          functions.to_json(
              cell,
              Map.of(
                  "timestampFormat",
                  TIME_FORMAT,
                  "timestampNTZFormat",
                  LOCAL_TIME_FORMAT,
                  "timeZone",
                  "UTC"));
    }
    return cell.as(field.name().replaceFirst(FORMULA_START, "'$0"));
  }

  private static Column column(String name) {
    return col(Schemas.quote(name));
  }

  /** Throws unless the driver sees a file from each task that had rows. */
  private static void checkVisible(Storage storage, Path folder, List<Integer> filledPartitions)
      throws IOException {
    Set<Integer> missing = new TreeSet<>(filledPartitions);
    for (String name : Contents.of(storage, folder).files()) {
      Matcher part = PART_NUMBER.matcher(name);
      if (part.find() && !name.startsWith("_temporary/")) {
        missing.remove(Integer.valueOf(part.group(1)));
      }
    }
    TaskFiles.checkSeen(missing.size(), folder);
  }
}
