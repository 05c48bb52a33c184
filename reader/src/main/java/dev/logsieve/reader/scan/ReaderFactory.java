package dev.logsieve.reader.scan;

import dev.logsieve.reader.files.ScanTask;
import java.util.Optional;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.util.SerializableConfiguration;

/** All that a task needs to read its splits. */
public record ReaderFactory(
    SplitFormat format, Accounting accounting, Broadcast<SerializableConfiguration> hadoop)
    implements BatchScan.Working {
  @Override
  public Optional<String> describeWork() {
    return format.describeWork();
  }

  @Override
  public PartitionReader<InternalRow> createReader(InputPartition task) {
    return new TaskReader(this, (ScanTask) task);
  }
}
