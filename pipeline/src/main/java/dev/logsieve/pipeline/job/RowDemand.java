package dev.logsieve.pipeline.job;

import java.util.Optional;

/**
 * What a job needs of the scan's rows. The planner chooses the job's route by this.
 *
 * @param finished the rows that the scan's tasks could write at once
 * @param canReadDirectly whether the job can take its rows straight from a scan that others share
 */
public record RowDemand(Volume volume, Optional<FinishedRows> finished, boolean canReadDirectly) {
  /** How much of the input a job keeps, and so how much it would cost to spool. */
  public enum Volume {
    FEW_LINES,
    SOME_FIELDS,
    WHOLE_LINES
  }

  /** For a job all of whose rows must pass through its Spark query. */
  public static RowDemand of(Volume volume) {
    return new RowDemand(volume, Optional.empty(), true);
  }

  /** Whether the scan's tasks could write the whole result. */
  public boolean isAllFinished() {
    return finished.filter(FinishedRows::areAll).isPresent();
  }
}
