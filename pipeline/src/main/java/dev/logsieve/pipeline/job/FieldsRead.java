package dev.logsieve.pipeline.job;

import dev.logsieve.pipeline.expression.Term;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The statistics of a job that reads only a part of its schema: each such field, with its type. */
public record FieldsRead(Map<String, String> fieldsRead) implements JobStatistics {
  public static FieldsRead of(List<Term> terms) {
    Map<String, String> types = new TreeMap<>();
    terms.forEach(term -> types.put(term.field().toString(), term.fieldType().catalogString()));
    return new FieldsRead(types);
  }

  @Override
  public List<String> notes() {
    return List.of();
  }
}
