package dev.logsieve.aggregate;

import dev.logsieve.reader.rows.Schemas;
import java.io.Serializable;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/**
 * Something that is added up for each group. A metric needs one total, or for an average two.
 *
 * @param column the scan's column, or -1 for {@code count(*)}
 * @param input that column's type
 */
record Total(
    Kind kind, int column, DataType input, @Nullable ColumnCondition check, double fraction)
    implements Serializable {

  /**
   * An exact sum is kept wider than its result and handed on as text, so that whether it overflows
   * depends on its final value and not on the order of the rows.
   */
  enum Kind {
    ROWS,
    COUNT,
    COUNT_IF,
    COUNT_DISTINCT,
    WHOLE_SUM,
    /** Spark's own sum adds ten digits, which is wide enough. */
    DECIMAL_SUM,
    /** Of a DECIMAL too wide for Spark to add ten digits to. */
    WIDE_SUM,
    FLOATING_SUM,
    MIN,
    MAX,
    PERCENTILE;

    static Kind sumOf(DataType type) {
      if (type instanceof DecimalType decimal) {
        return decimal.precision() <= 28 ? DECIMAL_SUM : WIDE_SUM;
      }
      return Schemas.isWhole(type) ? WHOLE_SUM : FLOATING_SUM;
    }
  }

  Total on(int otherColumn) {
    return new Total(kind, otherColumn, input, check, fraction);
  }

  DataType type() {
    return switch (kind) {
      case ROWS, COUNT, COUNT_IF, COUNT_DISTINCT -> DataTypes.LongType;
      case WHOLE_SUM, DECIMAL_SUM, WIDE_SUM -> DataTypes.StringType;
      case FLOATING_SUM, PERCENTILE -> DataTypes.DoubleType;
      case MIN, MAX -> input;
    };
  }

  /** What a row adds to this total, or null if it adds nothing. */
  @Nullable Object valueIn(Row row) {
    if (check != null) {
      return check.holdsFor(row) ? true : null;
    }
    return kind == Kind.ROWS ? true : row.get(column);
  }
}
