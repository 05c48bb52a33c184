package dev.logsieve.pipeline.output.write.format;

import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;

/** Makes the files of one result. It travels to the executors. */
public interface FileFormat extends Serializable {
  /** How the name of such a file ends. */
  String extension();

  Storage storage();

  /** The writer closes the stream. */
  RowWriter writeTo(OutputStream stream) throws IOException;
}
