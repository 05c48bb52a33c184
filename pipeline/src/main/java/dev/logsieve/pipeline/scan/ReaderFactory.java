package dev.logsieve.pipeline.scan;

import dev.logsieve.pipeline.input.ScanTask;
import dev.logsieve.pipeline.ledger.Ledger;
import org.apache.hadoop.fs.Path;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.util.SerializableConfiguration;

/**
 * All that a task needs to read its splits.
 *
 * @param hopeless a number of rejects above which the run fails, whatever else is read
 */
record ReaderFactory(
    SplitFormat format,
    Broadcast<SerializableConfiguration> hadoop,
    Ledger ledger,
    Path rejectFolder,
    int maxLine,
    long hopeless)
    implements PartitionReaderFactory {

  @Override
  public TaskReader createReader(InputPartition task) {
    return new TaskReader(this, (ScanTask) task);
  }
}
