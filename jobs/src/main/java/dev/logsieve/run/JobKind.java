package dev.logsieve.run;

import dev.logsieve.aggregate.AggregateJob;
import dev.logsieve.ingest.IngestJob;
import dev.logsieve.intersect.IntersectJob;
import dev.logsieve.pipeline.job.JobType;

/** The jobs, in the order in which {@code run} runs them. */
public enum JobKind {
  INGEST,
  INTERSECT,
  AGGREGATE;

  public JobType type() {
    return switch (this) {
      case INGEST -> IngestJob.TYPE;
      case INTERSECT -> IntersectJob.TYPE;
      case AGGREGATE -> AggregateJob.TYPE;
    };
  }
}
