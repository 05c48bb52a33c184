package dev.logsieve.pipeline.expression;

import dev.logsieve.reader.files.Lines;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.reader.rows.FieldPath;
import dev.logsieve.reader.rows.FolderColumns;
import dev.logsieve.reader.rows.Projection;
import java.io.Reader;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * A row for every accepted line, with one column for each term. The columns are numbered, so that
 * no name of the user's ever has to be quoted in a query.
 */
public record TermProjection(List<Term> terms, TimeFormat times, FolderColumns folders, Zeros zeros)
    implements Projection {
  public static final TermProjection NOTHING =
      new TermProjection(List.of(), TimeFormat.UTC, FolderColumns.NONE, Zeros.KEEP_SIGN);

  /** What becomes of -0.0, which Java tells from 0.0 and SQL does not. */
  public enum Zeros {
    KEEP_SIGN,
    DROP_SIGN
  }

  public static String name(int column) {
    return "c" + column;
  }

  /** A schema with columns c0, c1 and so on. */
  public static StructType numbered(List<DataType> types) {
    return DataTypes.createStructType(
        IntStream.range(0, types.size())
            .mapToObj(column -> DataTypes.createStructField(name(column), types.get(column), true))
            .toList());
  }

  @Override
  public StructType schema() {
    return numbered(terms.stream().map(Term::type).toList());
  }

  @Override
  public List<FieldPath> fields() {
    return terms.stream().filter(term -> !isFromFolder(term)).map(Term::field).distinct().toList();
  }

  @Override
  public Reader bind(LineScanner scanner, Split split, Consumer<InternalRow> rows) {
    InternalRow row = new SpecificInternalRow(schema());
    int[] columns =
        IntStream.range(0, terms.size())
            .filter(column -> !isFromFolder(terms.get(column)))
            .toArray();
    TermReader[] readers =
        IntStream.of(columns)
            .mapToObj(column -> new TermReader(terms.get(column), scanner, times))
            .toArray(TermReader[]::new);
    readFolder(split, row);
    int[] doubles = unsigned(DataTypes.DoubleType);
    int[] floats = unsigned(DataTypes.FloatType);
    return new Reader() {
      @Override
      public void read(Lines line) throws Rejection {
        for (int index = 0; index < readers.length; index++) {
          readers[index].read(line.bytes(), row, columns[index]);
        }

        for (int column : doubles) {
          if (!row.isNullAt(column) && row.getDouble(column) == 0) {
            row.setDouble(column, 0);
          }
        }
        for (int column : floats) {
          if (!row.isNullAt(column) && row.getFloat(column) == 0) {
            row.setFloat(column, 0);
          }
        }
        rows.accept(row);
      }
    };
  }

  /** The fields and folder columns that it reads, with their types. */
  public Map<String, String> fieldTypes() {
    Map<String, String> types = new TreeMap<>();
    terms.forEach(term -> types.put(term.field().toString(), term.fieldType().catalogString()));
    return types;
  }

  private boolean isFromFolder(Term term) {
    return folders.has(term.field().keys().get(0));
  }

  /** These columns are the same for a whole split, so they are set once. */
  private void readFolder(Split split, InternalRow row) {
    for (int index = 0; index < terms.size(); index++) {
      if (isFromFolder(terms.get(index))) {
        int column = index;
        LineScanner scanner = new LineScanner();
        TermReader reader = new TermReader(terms.get(column), scanner, folders.times());
        folders.read(split.path().getParent(), scanner, line -> reader.read(line, row, column));
      }
    }
  }

  /** The columns of a type whose zeros lose their sign. */
  private int[] unsigned(DataType type) {
    return IntStream.range(0, terms.size())
        .filter(column -> zeros == Zeros.DROP_SIGN && terms.get(column).type().equals(type))
        .toArray();
  }
}
