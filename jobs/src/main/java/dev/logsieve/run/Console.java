package dev.logsieve.run;

import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/**
 * Where a command speaks.
 *
 * @param out the summary, and nothing else
 * @param terminal where a progress bar goes, or null if nobody is watching
 */
public record Console(PrintStream out, PrintStream err, @Nullable PrintStream terminal) {}
