package dev.logsieve.pipeline.expression;

import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.rows.ColumnProjection;
import dev.logsieve.reader.rows.ColumnReader;
import dev.logsieve.reader.rows.FieldPath;
import dev.logsieve.reader.rows.ValueFormat;
import dev.logsieve.reader.rows.ValueReader;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** A term as a column. */
public record NamedTerm(String name, Term term) implements ColumnProjection.Source {
  /** One for each column of a schema. */
  public static List<NamedTerm> allOf(StructType schema) {
    return Stream.of(schema.fields())
        .map(field -> new NamedTerm(field.name(), Term.of(field)))
        .toList();
  }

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
