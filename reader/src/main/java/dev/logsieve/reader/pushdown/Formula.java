package dev.logsieve.reader.pushdown;

import dev.logsieve.reader.rows.FieldPath;
import dev.logsieve.reader.scan.Cell;
import dev.logsieve.reader.spark.TimeFunction;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * An expression that the scan can work out for each record. None can fail, and each treats null as
 * Spark SQL does.
 */
public sealed interface Formula extends Serializable {
  DataType type();

  /** The fields that it reads. */
  Stream<FieldPath> fields();

  /** Whether formulas take values of this type. */
  static boolean takes(DataType type) {
    return Cell.kindOf(type) != Cell.Kind.OBJECT && Cell.kindOf(type) != Cell.Kind.FLOAT;
  }

  /** A column of the decoded row, or a field inside one. */
  record Column(FieldPath path, DataType type) implements Formula {
    @Override
    public Stream<FieldPath> fields() {
      return Stream.of(path);
    }
  }

  /** A value in Spark's internal form. */
  record Constant(@Nullable Object value, DataType type) implements Formula {
    public static final Constant TRUE = new Constant(true, DataTypes.BooleanType);

    @Override
    public Stream<FieldPath> fields() {
      return Stream.empty();
    }

    /** A record's own would show the value, which may be a secret parameter. */
    @Override
    public String toString() {
      return "a constant";
    }
  }

  /** Both sides have one type. */
  record Compare(Formula left, Comparison comparison, Formula right) implements Formula {
    @Override
    public DataType type() {
      return DataTypes.BooleanType;
    }

    @Override
    public Stream<FieldPath> fields() {
      return Stream.concat(left.fields(), right.fields());
    }
  }

  /** An operator on some operands. */
  record Call(Operator operator, List<Formula> operands) implements Formula {
    public static Call of(Operator operator, Formula... operands) {
      return new Call(operator, List.of(operands));
    }

    @Override
    public DataType type() {
      return switch (operator) {
        case CASE_WHEN -> operands.get(1).type();
        case TO_DOUBLE -> DataTypes.DoubleType;
        case TO_LONG -> DataTypes.LongType;
        case TO_TEXT -> DataTypes.StringType;
        default -> DataTypes.BooleanType;
      };
    }

    @Override
    public Stream<FieldPath> fields() {
      return operands.stream().flatMap(Formula::fields);
    }
  }

  /** A function of a TIMESTAMP. */
  record TimePart(Formula time, TimeFunction function) implements Formula {
    @Override
    public DataType type() {
      return function.type();
    }

    @Override
    public Stream<FieldPath> fields() {
      return time.fields();
    }
  }

  /** What a {@link Call} does. The operands are in the order of Spark's data source API. */
  enum Operator {
    NULL_SAFE_EQUAL,
    /** Every operand but the first is a constant. */
    IN,
    STARTS_WITH,
    ENDS_WITH,
    CONTAINS,
    IS_NULL,
    IS_NOT_NULL,
    AND,
    OR,
    NOT,
    /** A condition and a value, any number of times, and then perhaps a value for all else. */
    CASE_WHEN,
    /** Converts a whole number. */
    TO_DOUBLE,
    /** Widens an INT. */
    TO_LONG,
    /** Formats a DATE, which Spark compares as text with a list of texts. */
    TO_TEXT
  }
}
