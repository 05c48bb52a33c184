package dev.logsieve.pipeline.record;

import dev.logsieve.pipeline.expression.FieldPath;
import dev.logsieve.pipeline.expression.Term;
import dev.logsieve.pipeline.json.LineScanner;
import dev.logsieve.pipeline.json.TimeFormat;
import java.io.Reader;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A row for every accepted line, with one column for each term. The columns are numbered, so that
 * no name of the user's ever has to be quoted in a query.
 */
public record TermShape(List<Term> terms, TimeFormat times, Zeros zeros) implements RowShape {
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
    return terms.stream().map(Term::field).distinct().toList();
  }

  @Override
  public Reader bind(LineScanner scanner, int split) {
    TermReader[] readers =
        terms.stream().map(term -> new TermReader(term, scanner, times)).toArray(TermReader[]::new);
    Object[] values = new Object[readers.length];
    InternalRow row = new GenericInternalRow(values);
    return line -> {
      for (int index = 0; index < readers.length; index++) {
        Object value = readers[index].read(line.bytes());
        values[index] = zeros == Zeros.DROP_SIGN ? unsignedZero(value) : value;
      }
      return row;
    };
  }

  private static @Nullable Object unsignedZero(@Nullable Object value) {
    if (value instanceof Double number && number == 0) {
      return 0.0;
    }
    if (value instanceof Float number && number == 0) {
      return 0.0f;
    }
    return value;
  }
}
