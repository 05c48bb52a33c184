package dev.logsieve.intersect;

import dev.logsieve.intersect.list.ListSummary;
import dev.logsieve.pipeline.job.JobStatistics;
import java.util.List;

/** What became of the list, and how the filter did. */
public record IntersectStatistics(ListSummary list, Filtering intersect, List<String> notes)
    implements JobStatistics {
  /** {@code candidates} are the records that the filter let through. */
  public record Filtering(
      long recordsWithoutKey, long candidates, long filterBytes, double filterBitsPerKey) {}
}
