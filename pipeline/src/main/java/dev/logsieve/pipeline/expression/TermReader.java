package dev.logsieve.pipeline.expression;

import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.rows.ColumnReader;
import dev.logsieve.reader.rows.ContainerReader;
import dev.logsieve.reader.rows.ValueFormat;
import dev.logsieve.reader.rows.ValueReader;
import dev.logsieve.reader.scan.Cell;
import java.util.List;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Works out one term from the current line. */
final class TermReader extends ColumnReader {
  /** The objects on the way to a nested field, which must be objects or null. */
  private final ContainerReader[] parents;

  private final ValueReader reader;
  private final Cell value;

  /** Null if the term is the field itself. */
  private final @Nullable TermFunction function;

  TermReader(Term term, LineScanner scanner, ValueFormat format) {
    List<String> keys = term.field().keys();
    parents = new ContainerReader[keys.size() - 1];
    for (int index = 0; index < parents.length; index++) {
      Field parent = scanner.root().descendant(keys.subList(0, index + 1));
      parents[index] = new ContainerReader(parent, new StructType(), scanner, format);
    }
    reader = ValueReader.of(scanner.root().descendant(keys), term.fieldType(), scanner, format);
    value = new Cell(term.fieldType());
    function =
        term.kind() == Term.Kind.VALUE ? null : new TermFunction(term, format.times().zone());
  }

  @Override
  public void read(byte[] bytes, Cell target) throws Rejection {
    for (ContainerReader parent : parents) {
      if (!parent.holdsContainer(bytes)) {
        target.setNull();
        return;
      }
    }
    if (function == null) {
      reader.read(bytes, target);
    } else {
      reader.read(bytes, value);
      function.apply(value, target);
    }
  }
}
