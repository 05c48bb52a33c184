package dev.logsieve.ingest;

import dev.logsieve.pipeline.expression.Term;
import dev.logsieve.pipeline.expression.TermFunction;
import dev.logsieve.pipeline.output.write.PartitionFolder;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.scan.Cell;
import dev.logsieve.reader.scan.TextViews;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/**
 * Works out one partition of the current row. It rejects a value that cannot be a folder's name.
 */
final class PartitionValue {
  private final Term term;
  private final PartitionFolder folder;
  private final TermFunction function;
  private final Cell column;

  /** The way from the column to a nested field: the place and the type of each field on it. */
  private final int[] places;

  private final DataType[] types;
  private final Cell field;
  private final Cell value;

  /** {@code column} is the cell of the schema's column that has the term's field. */
  PartitionValue(Term term, Cell column, StructType schema, PartitionFolder folder, ZoneId zone) {
    this.term = term;
    this.folder = folder;
    this.function = new TermFunction(term, zone);
    this.column = column;
    List<String> keys = term.field().keys();
    places = new int[keys.size() - 1];
    types = new DataType[places.length];
    DataType outer = schema.apply(keys.get(0)).dataType();
    for (int index = 0; index < places.length; index++) {
      places[index] = ((StructType) outer).fieldIndex(keys.get(index + 1));
      outer = ((StructType) outer).fields()[places[index]].dataType();
      types[index] = outer;
    }
    field = places.length == 0 ? column : new Cell(term.fieldType());
    value = new Cell(term.type());
  }

  Cell cell() {
    return value;
  }

  void update() throws Rejection {
    if (places.length > 0) {
      Object inner = column.get();
      for (int index = 0; index < places.length && inner != null; index++) {
        InternalRow struct = (InternalRow) inner;
        inner = struct.isNullAt(places[index]) ? null : struct.get(places[index], types[index]);
      }
      field.set(inner);
    }
    try {
      function.apply(field, value);
    } catch (ArithmeticException | DateTimeException outOfRange) {
      throw Rejection.byRule(term + " is out of range", "");
    }
    if (value.kind == Cell.Kind.TEXT && !value.isNull()) {
      checkName(value.text());
    }
  }

  private void checkName(Slice name) throws Rejection {
    String problem = folder.problem(TextViews.of(name));
    if (problem != null) {
      throw Rejection.wrongType(
              name.isEmpty()
                  ? "\"\" cannot be a folder's name: "
                      + problem
                      + "; partition by a copy, such as zip AS area, or write a table"
                  : "cannot be a folder's name: " + problem)
          .in(term.toString(), name.bytes(), name.start(), name.end());
    }
  }
}
