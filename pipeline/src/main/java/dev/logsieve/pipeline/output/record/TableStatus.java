package dev.logsieve.pipeline.output.record;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a table's records say of it. It loads without Iceberg's jar.
 *
 * @param runs the last ones, newest first, without those that found nothing new
 * @param lastStatus that of the very last run
 * @param lastLoad when a run last added rows
 * @param rescuedFields each with the type that its column has, or with an empty text if it has none
 * @param damagedRecords the files that could not be read
 */
public record TableStatus(
    List<Run> runs,
    int lastStatus,
    Optional<Instant> lastLoad,
    Optional<Instant> lastIdle,
    List<String> heldFiles,
    List<String> waitingFiles,
    List<String> newestColumns,
    Map<String, String> rescuedFields,
    List<String> damagedRecords) {

  /** {@code message} is empty unless the run failed, and this user may read why. */
  public record Run(
      String started, int status, long rows, long rejected, long rescued, String message) {}
}
