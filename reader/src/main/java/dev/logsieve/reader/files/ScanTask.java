package dev.logsieve.reader.files;

import java.util.List;
import org.apache.spark.sql.connector.read.InputPartition;

/** The splits that one Spark task reads, and the hosts that hold the first of them. */
public record ScanTask(List<Split> splits, List<String> hosts) implements InputPartition {
  @Override
  public String[] preferredLocations() {
    return hosts.toArray(String[]::new);
  }

  public long bytes() {
    return splits.stream().mapToLong(Split::bytes).sum();
  }
}
