package dev.logsieve.pipeline.plan;

import dev.logsieve.pipeline.job.FinishedRows;
import dev.logsieve.pipeline.job.RowDemand;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Where the scan sends a job's rows. */
public sealed interface Route {
  /** To the job's Spark query, which runs on the scan itself. At most one job of a run has this. */
  record Direct() implements Route {}

  /** To a spool in the job's work folder, on which its query runs afterwards. */
  record Spooled() implements Route {}

  /**
   * To the result's files, which the scan's tasks write.
   *
   * @param rest the route of the other rows; empty if there are none
   */
  record Files(FinishedRows rows, Optional<Route> rest) implements Route {}

  /** How rows reach the job's Spark query. It is empty if the job needs no query. */
  default Optional<Route> toQuery() {
    return this instanceof Files files ? files.rest : Optional.of(this);
  }

  default boolean isDirect() {
    return toQuery().filter(Direct.class::isInstance).isPresent();
  }

  /**
   * Chooses a route for each job. Of the jobs that can read directly, the one that would cost most
   * to spool does so.
   *
   * @param widths the number of leaves in each job's rows
   */
  static List<Route> choose(List<RowDemand> jobs, List<Long> widths) {
    int direct =
        IntStream.range(0, jobs.size())
            .boxed()
            .filter(job -> jobs.size() == 1 || jobs.get(job).canReadDirectly())
            .max(
                Comparator.comparing((Integer job) -> !jobs.get(job).isAllFinished())
                    .thenComparing(job -> jobs.get(job).volume())
                    .thenComparing(widths::get))
            .orElse(-1);
    return IntStream.range(0, jobs.size())
        .mapToObj(job -> of(jobs.get(job), job == direct))
        .toList();
  }

  private static Route of(RowDemand job, boolean isDirect) {
    Route toQuery = isDirect ? new Direct() : new Spooled();
    if (job.finished().isEmpty() || (job.isAllFinished() && isDirect)) {
      return toQuery;
    }
    return new Files(
        job.finished().get(), job.isAllFinished() ? Optional.empty() : Optional.of(toQuery));
  }
}
