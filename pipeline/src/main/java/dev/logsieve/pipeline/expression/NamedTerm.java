package dev.logsieve.pipeline.expression;

import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.rows.ColumnProjection;
import dev.logsieve.reader.rows.ColumnReader;
import dev.logsieve.reader.rows.FieldPath;
import dev.logsieve.reader.rows.ValueFormat;
import dev.logsieve.reader.rows.ValueReader;
import java.util.List;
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
  public ColumnReader reader(LineScanner scanner, ValueFormat format) {
    List<String> keys = term.field().keys();
    return term.kind() == Term.Kind.VALUE && keys.size() == 1
        ? ValueReader.of(scanner.root().child(keys.get(0)), type(), scanner, format)
        : new TermReader(term, scanner, format);
  }

  @Override
  public String toString() {
    return term + " AS " + Field.join("", name);
  }
}
