package dev.logsieve.pipeline.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/**
 * Where a command prints.
 *
 * @param out the summary, and nothing else
 * @param terminal where a progress bar goes, or null if nobody is watching
 * @param previewRows how many rows of a result the summary shows. It is 0 unless {@code out} is a
 *     terminal, so that a scheduler's log holds no data.
 */
public record Console(
    PrintStream out, PrintStream err, @Nullable PrintStream terminal, int previewRows) {
  /** For work that the user does not follow as it runs. */
  public static final Console SILENT =
      new Console(
          new PrintStream(OutputStream.nullOutputStream(), false, UTF_8),
          new PrintStream(OutputStream.nullOutputStream(), false, UTF_8),
          null,
          0);
}
