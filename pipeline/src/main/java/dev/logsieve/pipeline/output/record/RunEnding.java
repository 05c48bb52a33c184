package dev.logsieve.pipeline.output.record;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a run ended for one output, whether or not it committed anything.
 *
 * @param input the run's paths, by which the runs of one source are known
 * @param message says why the status is not 0. It may quote the data.
 * @param heldFiles null if the run did not get far enough to know; the same holds for {@code
 *     waitingFiles}
 */
public record RunEnding(
    Instant started,
    String input,
    int status,
    String message,
    @Nullable List<String> heldFiles,
    @Nullable List<String> waitingFiles) {}
