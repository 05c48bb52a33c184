package dev.logsieve.pipeline.output.write;

import dev.logsieve.pipeline.output.write.format.RowWriter;
import java.io.Serializable;
import java.util.BitSet;

/**
 * What a task tells the driver of a file that it wrote. Each kind of output adds what its commit
 * needs.
 */
public interface WrittenFile extends Serializable {
  /** Relative to the folder that the tasks write in. */
  String name();

  long rows();

  /** As {@link RowWriter#filledLeaves}. */
  default BitSet filledLeaves() {
    return new BitSet();
  }
}
