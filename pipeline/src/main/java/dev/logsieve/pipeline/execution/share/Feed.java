package dev.logsieve.pipeline.execution.share;

import dev.logsieve.pipeline.job.FinishedRows;
import dev.logsieve.pipeline.output.write.FileWrite;
import dev.logsieve.pipeline.output.write.PartitionWriters;
import dev.logsieve.pipeline.output.write.WrittenFile;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.records.JsonRecord;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.io.IOUtils;
import org.apache.spark.sql.catalyst.InternalRow;

/** Takes one job's rows in the tasks of the shared scan. It travels to the executors. */
public sealed interface Feed extends Serializable permits Feed.ToSpark, Feed.ToFiles, Spool {
  /** Starts one attempt at a task. */
  Writer openTask();

  /** The feed of the rows that the job's Spark query gets. */
  default Feed toQuery() {
    return this instanceof ToFiles files ? files.rest : this;
  }

  /** One task's part of a feed. */
  interface Writer extends Closeable {
    /**
     * Returns what takes the rows of the next split. {@code spark} gives a row to the scan's own
     * query.
     */
    Consumer<InternalRow> startSplit(Split split, JsonRecord record, Consumer<InternalRow> spark);

    /** Completes its files, and returns them. */
    default List<WrittenFile> finish() throws IOException {
      return List.of();
    }

    @Override
    default void close() throws IOException {}
  }

  /** The rows of the scan itself. */
  record ToSpark() implements Feed {
    @Override
    public Writer openTask() {
      return (split, record, spark) -> spark;
    }
  }

  /**
   * The files of the job's result, for the rows that can go there at once, and another feed for the
   * rest.
   */
  record ToFiles(
      FileWrite write, FinishedRows.Selector finished, PartitionWriters.Limits limits, Feed rest)
      implements Feed {
    @Override
    public Writer openTask() {
      return new TaskWriter();
    }

    private final class TaskWriter implements Writer {
      private final Writer others = rest.openTask();
      private Consumer<InternalRow> otherRows = row -> {};
      private final PartitionWriters files =
          new PartitionWriters(write, limits, row -> otherRows.accept(row));

      @Override
      public Consumer<InternalRow> startSplit(
          Split split, JsonRecord record, Consumer<InternalRow> spark) {
        otherRows = others.startSplit(split, record, spark);
        return this::take;
      }

      private void take(InternalRow row) {
        InternalRow result = finished.resultOf(row);
        try {
          if (result == null) {
            otherRows.accept(row);
          } else {
            files.write(result);
          }
        } catch (IOException failure) {
          throw new UncheckedIOException(failure);
        }
      }

      @Override
      public List<WrittenFile> finish() throws IOException {
        return ListUtils.union(files.finish(), others.finish());
      }

      @Override
      public void close() throws IOException {
        IOUtils.close(files, others);
      }
    }
  }
}
