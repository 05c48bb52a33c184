package dev.logsieve.pipeline.output.write;

import dev.logsieve.pipeline.output.write.format.RowWriter;
import dev.logsieve.pipeline.spark.InternalRows;
import dev.logsieve.pipeline.spark.Plans;
import dev.logsieve.reader.rows.Schemas;
import dev.logsieve.reader.spark.SparkInternals;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.CollectionAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * Has Spark's tasks write rows with logsieve's own writers. Each attempt writes files of its own,
 * and the driver hears only of those of the attempt that counts, so tasks need no commit protocol.
 *
 * @param partitions the positions of the partition columns. A file has one value of each.
 * @param mostRows of one file
 */
public record FileWrite(FileTarget target, StructType schema, int[] partitions, long mostRows)
    implements Serializable {
  public static FileWrite of(ResultLayout result, FileTarget target) {
    StructType schema = result.schema();
    long mostRows = Long.parseLong(result.spark().conf().get("spark.sql.files.maxRecordsPerFile"));
    return new FileWrite(
        target,
        schema,
        result.partitionColumns().stream().mapToInt(schema::fieldIndex).toArray(),
        mostRows > 0 ? mostRows : Long.MAX_VALUE);
  }

  public static Written run(Result result, FileTarget target) throws IOException {
    return target.finish(of(result.layout(), target).run(result));
  }

  /**
   * Returns the new files. If the rows are sorted already, they must be sorted by their partitions
   * first.
   */
  public List<WrittenFile> run(Result result) {
    Dataset<Row> rows = result.rows();
    // In the last stage Spark takes each partition's updates exactly once.
    CollectionAccumulator<WrittenFile> files = new CollectionAccumulator<>();
    rows.sparkSession().sparkContext().register(files);
    Column[] order =
        result.partitionColumns().stream()
            .map(name -> functions.col(Schemas.quote(name)))
            .toArray(Column[]::new);
    InternalRows.forEachPartition(
        order.length == 0 || Plans.isSorted(rows) ? rows : rows.sortWithinPartitions(order),
        own -> {
          try (TaskWriter writer = openTask()) {
            while (own.hasNext()) {
              writer.accept(own.next());
            }
            writer.finish().forEach(files::add);
          }
        });
    return files.value();
  }

  /** The name of a task's file, as Spark would choose it. */
  static String fileName(int task, UUID attempt, int file) {
    return String.format(Locale.ROOT, "part-%05d-%s-c%03d", task, attempt, file);
  }

  @Nullable Object value(InternalRow row, int column) {
    return row.isNullAt(column) ? null : row.get(column, schema.fields()[column].dataType());
  }

  public TaskWriter openTask() {
    return new TaskWriter();
  }

  /**
   * The files of one task attempt. It starts a new one for each partition, and whenever one is
   * full.
   */
  public final class TaskWriter implements Consumer<InternalRow>, Closeable {
    private final UUID attempt = UUID.randomUUID();
    private final List<WrittenFile> files = new ArrayList<>();
    private InternalRow partition = InternalRow.empty();
    private FileTarget.@Nullable NewFile file;

    @Override
    public void accept(InternalRow row) {
      if (file != null && !isInPartition(row)) {
        Uncheck.get(this::finish);
      }
      write(row);
    }

    /** Takes a row of the same partition as the last. */
    void write(InternalRow row) {
      FileTarget.NewFile current = file;
      if (current == null || current.writer().rows() >= mostRows) {
        current = Uncheck.apply(this::nextFile, row);
      }
      current.rows().accept(row);
    }

    /** As {@link RowWriter#memory}. */
    long memory() {
      return file == null ? 0 : file.writer().memory();
    }

    void flush() throws IOException {
      if (file != null) {
        file.writer().flush();
      }
    }

    private FileTarget.NewFile nextFile(InternalRow row) throws IOException {
      finish();
      partition =
          SparkInternals.row(
                  IntStream.of(partitions).mapToObj(column -> value(row, column)).toArray())
              .copy();
      file =
          target.create(fileName(TaskContext.getPartitionId(), attempt, files.size()), partition);
      return file;
    }

    /** Spark's own equality takes -0.0 for 0.0, though they are stored apart. */
    private boolean isInPartition(InternalRow row) {
      for (int index = 0; index < partitions.length; index++) {
        if (!Objects.deepEquals(
            value(row, partitions[index]),
            partition.get(index, schema.fields()[partitions[index]].dataType()))) {
          return false;
        }
      }
      return true;
    }

    /** Completes the open file, and returns all that are written so far. */
    public List<WrittenFile> finish() throws IOException {
      FileTarget.NewFile last = file;
      file = null;
      if (last != null) {
        try (RowWriter writer = last.writer()) {
          writer.finish();
          InternalRows.addWritten(writer.rows(), writer.length());
        }
        files.add(last.description().get());
      }
      return files;
    }

    @Override
    public void close() throws IOException {
      try (target) {
        if (file != null) {
          file.writer().close();
        }
      }
    }
  }
}
