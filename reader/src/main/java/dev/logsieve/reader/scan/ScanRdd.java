package dev.logsieve.reader.scan;

import dev.logsieve.reader.files.ScanTask;
import dev.logsieve.reader.spark.SparkInternals;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.util.TaskCompletionListener;

/** A scan as an RDD: one partition a task, one reader a partition, and a streaming iterator. */
public final class ScanRdd {
  private ScanRdd() {}

  public static <T> JavaRDD<T> of(
      JavaSparkContext context,
      List<ScanTask> tasks,
      PartitionReaderFactory readers,
      Function<InternalRow, T> mapper) {
    return TaskInputFormat.distribute(context, tasks)
        .flatMap(task -> new RowIterator<>(readers, task, mapper));
  }

  private static final class RowIterator<T> implements Iterator<T> {
    private final PartitionReader<InternalRow> reader;
    private final Function<InternalRow, T> mapper;
    private final TaskContext context = TaskContext.get();
    private boolean ready;

    RowIterator(PartitionReaderFactory readers, ScanTask task, Function<InternalRow, T> mapper) {
      this.reader = readers.createReader(task);
      this.mapper = mapper;
      if (reader instanceof TaskReader) {
        SparkInternals.addBytesRead(context, task.bytes());
      }
      TaskCompletionListener closer = ended -> IOUtils.closeQuietly(reader);
      context.addTaskCompletionListener(closer);
    }

    @Override
    public boolean hasNext() {
      if (context.isInterrupted()) {
        throw new TaskKilledException();
      }
      try {
        ready = ready || reader.next();
        return ready;
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }

    @Override
    public T next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      ready = false;
      try {
        return mapper.call(reader.get());
      } catch (Exception failure) {
        return ExceptionUtils.rethrow(failure);
      }
    }
  }
}
