package dev.logsieve.pipeline.job;

import java.util.List;
import java.util.Map;

/** The statistics of a job that reads only a part of its schema: each such field, with its type. */
public record FieldsRead(Map<String, String> fieldsRead) implements JobStatistics {
  @Override
  public List<String> notes() {
    return List.of();
  }
}
