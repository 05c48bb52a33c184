package dev.logsieve.pipeline.expression;

import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.reader.rows.ColumnProjection;
import dev.logsieve.reader.rows.ColumnReader;
import dev.logsieve.reader.rows.FieldPath;
import org.apache.spark.sql.types.DataType;

/** A term as a column. */
public record NamedTerm(String name, Term term) implements ColumnProjection.Source {
  @Override
  public DataType type() {
    return term.type();
  }

  @Override
  public FieldPath field() {
    return term.field();
  }

  @Override
  public ColumnReader reader(LineScanner scanner, TimeFormat times) {
    return new TermReader(term, scanner, times);
  }

  @Override
  public String toString() {
    return term + " AS " + Field.join("", name);
  }
}
