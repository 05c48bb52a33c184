package dev.logsieve.run;

import dev.logsieve.aggregate.AggregateJob;
import dev.logsieve.ingest.IngestJob;
import dev.logsieve.intersect.IntersectJob;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.json.TimeFormat;
import java.util.Optional;
import org.apache.spark.sql.types.StructType;

/** The jobs. Each one's name is its command, and the start of its keys. */
public enum JobKind {
  INGEST,
  INTERSECT,
  AGGREGATE;

  public String key(String name) {
    return Messages.label(this) + "." + name;
  }

  boolean needsSchema() {
    return this != INTERSECT;
  }

  /** The schema is empty only where that has been noted as a mistake. */
  Job read(Settings settings, Optional<StructType> schema, TimeFormat times) {
    return switch (this) {
      case INGEST -> IngestJob.read(settings, schema, times);
      case INTERSECT -> IntersectJob.read(settings);
      case AGGREGATE -> AggregateJob.read(settings, schema, times);
    };
  }
}
