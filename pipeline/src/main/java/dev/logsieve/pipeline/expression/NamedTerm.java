package dev.logsieve.pipeline.expression;

import dev.logsieve.reader.json.Field;
import java.io.Serializable;

/** A term and the name of its column. */
public record NamedTerm(String name, Term term) implements Serializable {
  @Override
  public String toString() {
    return term + " AS " + Field.join("", name);
  }
}
