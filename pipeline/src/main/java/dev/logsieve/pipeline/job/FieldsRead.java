package dev.logsieve.pipeline.job;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.logsieve.pipeline.expression.Term;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The statistics of a job that reads only a part of its schema: each such field, with its type. */
public record FieldsRead(Map<String, String> fieldsRead, @JsonUnwrapped @Nullable Drift drift)
    implements JobStatistics {
  public static FieldsRead of(List<Term> terms, @Nullable Drift drift) {
    Map<String, String> types = new TreeMap<>();
    terms.forEach(term -> types.put(term.field().toString(), term.fieldType().catalogString()));
    return new FieldsRead(types, drift);
  }

  @Override
  public List<String> notes() {
    return drift == null ? List.of() : drift.notes();
  }
}
