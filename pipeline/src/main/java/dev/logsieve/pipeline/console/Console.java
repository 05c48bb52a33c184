package dev.logsieve.pipeline.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/**
 * Where a command prints.
 *
 * @param out the summary, and nothing else
 * @param data stdout with nothing escaped, for a printed result
 * @param terminal where a progress bar goes, or null if nobody is watching
 * @param previewRows how many rows of a result the summary shows. It is 0 unless {@code out} is a
 *     terminal, so that a scheduler's log holds no data.
 */
public record Console(
    PrintStream out,
    PrintStream err,
    PrintStream data,
    @Nullable PrintStream terminal,
    int previewRows) {
  private static final PrintStream NOWHERE =
      new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);

  /** For work that the user does not follow as it runs. */
  public static final Console SILENT = of(NOWHERE, NOWHERE, null, 0);

  /** Any message may quote the data, so the summary and the messages are {@link EscapedOutput}. */
  public static Console of(
      PrintStream stdout, PrintStream stderr, @Nullable PrintStream terminal, int previewRows) {
    return new Console(escaped(stdout), escaped(stderr), stdout, terminal, previewRows);
  }

  private static PrintStream escaped(PrintStream stream) {
    return new PrintStream(new EscapedOutput(stream), true, UTF_8);
  }
}
