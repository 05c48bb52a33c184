package dev.logsieve.pipeline.execution;

import dev.logsieve.pipeline.output.write.FileWrite;
import dev.logsieve.pipeline.output.write.WrittenFile;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.records.JsonRecord;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * Takes one job's rows in the tasks of the shared scan. There is one kind for each {@link
 * RunPlan.Route}. It travels to the executors.
 */
sealed interface Feed extends Serializable permits Feed.ToSpark, Feed.ToFiles, Spool {
  /** Starts one attempt at a task. */
  Writer openTask();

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

  /** The files of the job's result. */
  record ToFiles(FileWrite write) implements Feed {
    @Override
    public Writer openTask() {
      FileWrite.TaskWriter files = write.openTask();
      return new Writer() {
        @Override
        public Consumer<InternalRow> startSplit(
            Split split, JsonRecord record, Consumer<InternalRow> spark) {
          return files;
        }

        @Override
        public List<WrittenFile> finish() throws IOException {
          return files.finish();
        }

        @Override
        public void close() throws IOException {
          files.close();
        }
      };
    }
  }
}
