package dev.logsieve.pipeline.output.write.format;

import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;

/** Makes the files of one result. It travels to the executors. */
public interface FileFormat extends Serializable {
  /** How the name of such a file ends. */
  String extension();

  Storage storage();

  /**
   * The paths of the leaves that are null in every row, given those that any {@link RowWriter} has
   * filled.
   */
  default List<String> nullLeaves(BitSet filled) {
    return List.of();
  }

  /** The writer closes the stream. */
  RowWriter writeTo(OutputStream stream) throws IOException;
}
