package dev.logsieve.pipeline.output.record;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.types.StructType;

/**
 * What a table's records say of it. It loads without Iceberg's jar.
 *
 * @param runs the last ones, newest first, without those that found nothing new
 * @param lastStatus that of the very last run
 * @param lastLoad when a run last added rows
 * @param rescuedFields by their paths, why they have values in _rescued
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
    Map<String, Rescued> rescuedFields,
    StructType columns,
    List<String> damagedRecords) {

  /** Why a field has values that are not in its column. */
  public enum Rescued {
    NO_COLUMN,
    MISFIT,
    /**
     * The run's schema lacked the field, or had another type, and no retype has filled the column
     * since.
     */
    UNFILLED
  }

  /** {@code message} is empty unless the run failed, and this user may read why. */
  public record Run(
      String started, int status, long rows, long rejected, long rescued, String message) {}
}
