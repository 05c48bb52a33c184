package dev.logsieve.run;

import dev.logsieve.aggregate.AggregateJob;
import dev.logsieve.ingest.IngestJob;
import dev.logsieve.intersect.IntersectJob;
import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.query.QueryJob;

/** The jobs, in the order in which {@code run} runs them. */
public enum JobKind {
  INGEST,
  INTERSECT,
  AGGREGATE,
  QUERY;

  /** A query is in whichever API its author chose. */
  public boolean hasStrategies() {
    return this != QUERY;
  }

  public JobType type() {
    return switch (this) {
      case INGEST -> IngestJob.TYPE;
      case INTERSECT -> IntersectJob.TYPE;
      case AGGREGATE -> AggregateJob.TYPE;
      case QUERY -> QueryJob.TYPE;
    };
  }
}
