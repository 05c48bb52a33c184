package dev.logsieve.reader.pushdown;

import dev.logsieve.reader.rows.Schemas;
import dev.logsieve.reader.spark.SparkInternals;
import java.io.Serializable;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * A partial aggregate. Its rows have the keys and then the totals. A group may have any number of
 * rows, which must still be added up.
 */
public record Grouping(List<Formula> keys, List<Total> totals) implements Serializable {
  /** The flags of a row's nulls must fit one word. */
  public static final int MOST_COLUMNS = Long.SIZE;

  /** The aggregate functions. All skip nulls, and only COUNT takes text. */
  public enum Function {
    COUNT,
    SUM,
    MIN,
    MAX
  }

  /** One aggregate function of a value. */
  public record Total(Function function, Formula value) implements Serializable {
    boolean isExtreme() {
      return function == Function.MIN || function == Function.MAX;
    }

    public DataType type() {
      boolean isLong =
          function == Function.COUNT || (function == Function.SUM && Schemas.isWhole(value.type()));
      return isLong ? DataTypes.LongType : value.type();
    }
  }

  /** The columns are named c0, c1 and so on. */
  public StructType schema() {
    StructType schema = new StructType();
    for (DataType type :
        Stream.concat(keys.stream().map(Formula::type), totals.stream().map(Total::type))
            .toList()) {
      schema = schema.add("c" + schema.size(), type);
    }
    return schema;
  }

  public boolean hasKeys() {
    return !keys.isEmpty();
  }

  int width() {
    return keys.size() + totals.size();
  }

  /** The columns of some of the totals. */
  public int[] columns(Predicate<Total> wanted) {
    return IntStream.range(keys.size(), width())
        .filter(column -> wanted.test(totals.get(column - keys.size())))
        .toArray();
  }

  Stream<Formula> formulas() {
    return Stream.concat(keys.stream(), totals.stream().map(Total::value));
  }

  /** The one row of a grouping with no keys, if there is no record. */
  InternalRow totalsOfNothing() {
    return SparkInternals.row(
        totals.stream().map(total -> total.function == Function.COUNT ? 0L : null).toArray());
  }
}
