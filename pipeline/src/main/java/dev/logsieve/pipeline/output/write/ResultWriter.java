package dev.logsieve.pipeline.output.write;

import static org.apache.spark.sql.functions.col;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.rows.Schemas;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.function.IOSupplier;
import org.apache.hadoop.fs.Path;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.LongAccumulator;
import scala.Tuple2;

/** Writes a result's rows to a new folder, and counts them on the way. */
public final class ResultWriter {
  private static final String LOCAL_TIME_FORMAT = "yyyy-MM-dd'T'HH:mm:ss.SSSSSS";
  public static final String TIME_FORMAT = LOCAL_TIME_FORMAT + "XXX";
  public static final String OWN_WRITER = "logsieve";
  private static final String FORMULA_START = "^[=+\\-@\t\r]";
  private static final Pattern PART_NUMBER = Pattern.compile("(?:^|/)part-(\\d+)[^/]*$");

  /** The low bits of monotonically_increasing_id count the rows of a partition. */
  private static final long ROW_NUMBER_MASK = (1L << 33) - 1;

  /** The rows of all tasks' previews must fit the driver, so only the first tasks give any. */
  private static final long FIRST_ID_NOT_PREVIEWED = 200L << 33;

  /** In characters. The summary shows fewer, and marks the cut. */
  private static final int LONGEST_PREVIEW = 64;

  private final Engine engine;
  private final Result result;

  // These count in the last stage, where Spark takes each partition's updates exactly once.
  private final LongAccumulator rows = new LongAccumulator();
  private final CollectionAccumulator<Integer> filledPartitions = new CollectionAccumulator<>();
  private final CollectionAccumulator<Tuple2<Long, Row>> preview = new CollectionAccumulator<>();

  /** What was written, and whose writer did it. */
  public record Written(Path folder, long rows, int files, List<Row> preview, String writer) {}

  private ResultWriter(Engine engine, Result result) {
    this.engine = engine;
    this.result = result;
    List.of(rows, filledPartitions, preview).forEach(engine.context().sc()::register);
  }

  public static Written write(Engine engine, Result result, Path folder) throws IOException {
    if (result.format() == OutputFormat.PARQUET && ParquetFolder.canWrite(engine, result)) {
      return writeQuickly(
          engine,
          result,
          folder,
          rows ->
              ParquetFolder.write(engine, rows, result.partitionColumns(), folder).stream()
                  .map(ParquetFolder.File::rows)
                  .toList());
    }
    ResultWriter writer = new ResultWriter(engine, result);
    writer.save(folder, () -> writer.previewed(writer.counted(result.rows())));
    return writer.written(folder);
  }

  /** {@code write} uses the quick writer, and gives the number of rows in each of its files. */
  public static Written writeQuickly(
      Engine engine, Result result, Path folder, IOFunction<Dataset<Row>, List<Long>> write) {
    ResultWriter writer = new ResultWriter(engine, result);
    List<Long> files = writer.withSettings(() -> write.apply(writer.previewed(result.rows())));
    return new Written(
        folder,
        files.stream().mapToLong(Long::longValue).sum(),
        files.size(),
        writer.preview(),
        OWN_WRITER);
  }

  private <T> T withSettings(IOSupplier<T> work) {
    return engine.withSettings(result.sparkSettings(), work.asSupplier());
  }

  /** The same files from Spark's own writers alone, with nothing counted or checked. */
  public static void writePlainly(Engine engine, Result result, Path folder) {
    new ResultWriter(engine, result).save(folder, result::rows);
  }

  private void save(Path folder, Supplier<Dataset<Row>> source) {
    withSettings(
        () -> {
          formatted(source.get())
              .option("timeZone", "UTC")
              .option("timestampNTZFormat", LOCAL_TIME_FORMAT)
              .options(Storage.LOCAL_FILES)
              // Under algorithm 2, a task that fails while it commits leaves its files in the
              // result.
              .option("mapreduce.fileoutputcommitter.algorithm.version", 1)
              .option("mapreduce.fileoutputcommitter.marksuccessfuljobs", false)
              .partitionBy(result.partitionColumns().toArray(String[]::new))
              .save(folder.toString());
          return folder;
        });
  }

  private Dataset<Row> counted(Dataset<Row> source) {
    LongAccumulator count = rows;
    CollectionAccumulator<Integer> filled = filledPartitions;
    UDF0<Boolean> counter =
        () -> {
          if (count.isZero()) {
            filled.add(TaskContext.getPartitionId());
          }
          count.add(1);
          return true;
        };
    // Being non-deterministic keeps it from being pushed down into an earlier stage.
    return source.filter(
        functions.udf(counter, DataTypes.BooleanType).asNondeterministic().apply());
  }

  private Dataset<Row> previewed(Dataset<Row> source) {
    if (result.previewRows() == 0) {
      return source;
    }
    CollectionAccumulator<Tuple2<Long, Row>> kept = preview;
    UDF2<Long, Row, Boolean> keep =
        (id, row) -> {
          kept.add(new Tuple2<>(id, row));
          return true;
        };
    Column id = functions.monotonically_increasing_id();
    Column keeping =
        functions
            .udf(keep, DataTypes.BooleanType)
            .asNondeterministic()
            .apply(
                id,
                functions.struct(
                    Stream.of(source.schema().fields())
                        .map(ResultWriter::shown)
                        .toArray(Column[]::new)));
    return source.filter(
        id.bitwiseAND(ROW_NUMBER_MASK)
            .geq(result.previewRows())
            .or(id.geq(FIRST_ID_NOT_PREVIEWED))
            .or(keeping));
  }

  /** A long value is cut in the task, or a few rows could fill the driver's heap. */
  private static Column shown(StructField field) {
    DataType type = field.dataType();
    boolean mayBeLong =
        Schemas.isNested(type) || type.equals(DataTypes.BinaryType) || type instanceof StringType;
    return mayBeLong
        ? column(field.name()).cast(DataTypes.StringType).substr(1, LONGEST_PREVIEW)
        : column(field.name());
  }

  private DataFrameWriter<Row> formatted(Dataset<Row> source) {
    return switch (result.format()) {
      case PARQUET -> source.write().format("parquet");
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
              // A lone null would be an empty line, which the writer leaves out.
              .option(
                  "nullValue",
                  source.columns().length - result.partitionColumns().size() == 1 ? "\"\"" : "");
    };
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

  private Written written(Path folder) throws IOException {
    Storage storage = engine.storage();
    Set<Integer> missing = new TreeSet<>(filledPartitions.value());
    int files = 0;
    for (String name : Contents.of(storage, folder).files()) {
      Matcher part = PART_NUMBER.matcher(name);
      if (part.find() && !name.startsWith("_temporary/")) {
        missing.remove(Integer.valueOf(part.group(1)));
        files++;
      }
    }
    TaskFiles.checkSeen(missing.size(), folder);
    return new Written(folder, rows.sum(), files, preview(), "spark");
  }

  private List<Row> preview() {
    return preview.value().stream()
        .sorted(Comparator.comparing(Tuple2::_1))
        .limit(result.previewRows())
        .map(Tuple2::_2)
        .toList();
  }
}
