package dev.logsieve.pipeline.execution.share;

import dev.logsieve.pipeline.output.write.WrittenFile;
import dev.logsieve.reader.files.ScanTask;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.records.JsonRecord;
import dev.logsieve.reader.spark.CompactRows;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import net.jpountz.lz4.LZ4BlockOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;

/**
 * The rows of a job that shares the scan, kept in its work folder. Unlike Spark's cache, that
 * survives the loss of an executor.
 *
 * <p>The job must not be able to tell a spool from its own scan. So {@link SpoolReader} gives it
 * the tasks that it has alone, with the same rows in the same order, and the same file names. The
 * shared scan's tasks may differ from those. Each therefore starts a new file wherever one of the
 * job's own tasks begins.
 *
 * <p>A file is an LZ4 stream of Spark's compact rows, each after its length. A negative length, ~N,
 * means that the rows of the job's split N follow. Writing needs only one small buffer, however
 * wide the rows are.
 *
 * @param splits for each of the job's own splits, in order: its file, its start, and the first
 *     split of its task
 */
public record Spool(
    StructType schema,
    Path folder,
    Broadcast<long[][]> splits,
    Broadcast<SerializableConfiguration> hadoop)
    implements Feed {
  /** In place of a length, at the end of a file. */
  static final int END = Integer.MIN_VALUE;

  private static final int FILE = 0;
  private static final int START = 1;
  private static final int TASK = 2;

  /** {@code task} is the index of the first split of the job's own task. */
  public record File(String name, long rows, int task) implements WrittenFile {}

  /** What {@link #splits} holds for these tasks. */
  public static long[][] splitTable(List<ScanTask> tasks) {
    return tasks.stream()
        .flatMap(
            task ->
                task.splits().stream()
                    .map(
                        split ->
                            new long[] {split.file(), split.start(), task.splits().get(0).index()}))
        .toArray(long[][]::new);
  }

  @Override
  public Writer openTask() {
    return new TaskWriter();
  }

  private final class TaskWriter implements Writer {
    private final long[][] own = splits.value();
    private final CompactRows compact = new CompactRows(schema);
    private final List<WrittenFile> files = new ArrayList<>();
    private DataOutputStream stream = new DataOutputStream(OutputStream.nullOutputStream());
    private String name = "";
    private long rows;

    /** The job's own split that the last row was in, and the byte at which that ends. */
    private int split;

    private long end;

    @Override
    public Consumer<InternalRow> startSplit(
        Split read, JsonRecord record, Consumer<InternalRow> spark) {
      end = 0;
      return row -> {
        try {
          if (record.splitOffset() >= end) {
            moveTo(read.file(), record.splitOffset());
          }
          compact.write(row, stream);
          rows++;
        } catch (IOException failure) {
          throw new UncheckedIOException(failure);
        }
      };
    }

    /** Finds the job's own split that has an offset. */
    private void moveTo(int file, long offset) throws IOException {
      int found =
          Arrays.binarySearch(
              own,
              new long[] {file, offset},
              (left, right) -> Arrays.compare(left, 0, TASK, right, 0, TASK));
      int next = found >= 0 ? found : -found - 2;
      if (rows == 0 || own[next][TASK] != own[split][TASK]) {
        finish();
        name = UUID.randomUUID().toString();
        Path path = Storage.child(folder, name);
        stream =
            new DataOutputStream(
                new LZ4BlockOutputStream(
                    new Storage(hadoop.value().value()).fileSystem(path).create(path)));
      }
      split = next;
      end =
          split + 1 < own.length && own[split + 1][FILE] == file
              ? own[split + 1][START]
              : Long.MAX_VALUE;
      stream.writeInt(~split);
    }

    @Override
    public List<WrittenFile> finish() throws IOException {
      if (rows > 0) {
        stream.writeInt(END);
        stream.close();
        files.add(new File(name, rows, (int) own[split][TASK]));
        rows = 0;
      }
      return files;
    }

    @Override
    public void close() throws IOException {
      if (rows > 0) {
        stream.close();
      }
    }
  }
}
