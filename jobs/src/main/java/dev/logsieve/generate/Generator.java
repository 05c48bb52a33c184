package dev.logsieve.generate;

import dev.logsieve.pipeline.output.folder.FolderStaging;
import java.io.IOException;
import java.util.SplittableRandom;

/** A kind of made-up data. Each file's lines depend only on the seed and the file's number. */
interface Generator {
  /** The lines of one file. */
  interface Lines {
    /** Appends a line with no line end. {@code progress} runs from 0 to 1 over all files. */
    void append(StringBuilder line, double progress);
  }

  Lines file(int number, SplittableRandom random);

  /** Writes whatever goes with the logs, once they are complete. */
  default void finish(FolderStaging staging, long logBytes) throws IOException {}
}
