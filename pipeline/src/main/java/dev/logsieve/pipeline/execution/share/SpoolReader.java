package dev.logsieve.pipeline.execution.share;

import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.output.write.WrittenFile;
import dev.logsieve.pipeline.scan.Rows;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.reader.files.ScanTask;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.scan.BatchScan;
import dev.logsieve.reader.spark.CompactRows;
import dev.logsieve.reader.spark.SparkInternals;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import net.jpountz.lz4.LZ4BlockInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.jspecify.annotations.Nullable;

/** Gives one of a job's own tasks its rows back from a {@link Spool}. */
public final class SpoolReader implements PartitionReader<InternalRow> {
  private final Spool spool;
  private final List<Split> splits;
  private final Iterator<String> files;
  private InternalRow row = InternalRow.empty();
  private byte[] bytes = new byte[0];
  private @Nullable DataInputStream stream;

  /** {@code files} has the names of each task's files, by the index of its first split. */
  private record Factory(Spool spool, Broadcast<Map<Integer, List<String>>> files)
      implements PartitionReaderFactory {
    @Override
    public PartitionReader<InternalRow> createReader(InputPartition task) {
      List<Split> splits = ((ScanTask) task).splits();
      return new SpoolReader(
          spool,
          splits,
          splits.isEmpty()
              ? List.of()
              : files.value().getOrDefault(splits.get(0).index(), List.of()));
    }
  }

  private SpoolReader(Spool spool, List<Split> splits, List<String> files) {
    this.spool = spool;
    this.splits = splits;
    this.files = files.iterator();
  }

  /**
   * The rows of a spool that the scan has filled. To Spark they look like those of the job's own
   * scan.
   */
  public static Rows rows(Spool spool, Scan scan, JobContext job) {
    Map<Integer, List<String>> files = new HashMap<>();
    for (WrittenFile file : scan.ledger().files()) {
      if (file instanceof Spool.File own) {
        files.computeIfAbsent(own.task(), first -> new ArrayList<>()).add(own.name());
      }
    }
    Factory readers = new Factory(spool, job.engine().context().broadcast(files));
    return new Rows(
        job.engine(),
        new BatchScan(
            scan.source().name(), spool.schema(), job.tasks(), readers, scan.source().rowBytes()));
  }

  @Override
  public boolean next() throws IOException {
    while (stream != null || files.hasNext()) {
      if (stream == null) {
        Storage storage = new Storage(spool.hadoop().value().value());
        stream =
            new DataInputStream(
                new LZ4BlockInputStream(
                    storage.open(Storage.child(spool.folder(), files.next()), 0)));
      }
      int length = stream.readInt();
      if (length >= 0) {
        bytes = length > bytes.length ? new byte[length + length / 4] : bytes;
        stream.readFully(bytes, 0, length);
        row = CompactRows.view(spool.schema().size(), bytes, length);
        return true;
      }
      if (length == Spool.END) {
        close();
      } else {
        Split split = splits.get(~length - splits.get(0).index());
        SparkInternals.setInputFile(split.uri(), split.start(), split.bytes());
      }
    }
    return false;
  }

  @Override
  public InternalRow get() {
    return row;
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(stream);
    stream = null;
  }
}
