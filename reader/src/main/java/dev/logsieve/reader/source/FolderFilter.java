package dev.logsieve.reader.source;

import dev.logsieve.reader.rows.FolderColumns;
import dev.logsieve.reader.rows.Schemas;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.connector.expressions.Cast;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Tells from a folder's path that no row in it can pass a query's filters. Whatever it does not
 * know, of a column or of a kind of filter, it takes to be possible.
 */
record FolderFilter(FolderColumns columns, List<Predicate> filters) {
  /** Why an operand has no value. */
  private enum Absent {
    NULL,
    UNKNOWN
  }

  /** Whether a filter names a folder column. */
  private boolean uses(Predicate filter) {
    return Stream.of(filter.references()).anyMatch(name -> columns.has(name.fieldNames()[0]));
  }

  boolean mayMatch(Path folder) {
    if (filters.stream().noneMatch(this::uses)) {
      return true;
    }
    Map<String, Optional<Object>> values = columns.known(folder);
    return filters.stream().allMatch(filter -> mayGive(true, filter, values));
  }

  /** Null is neither true nor false, so NOT has to ask about false, and cannot just negate. */
  private boolean mayGive(boolean wanted, Expression filter, Map<String, Optional<Object>> values) {
    String name = filter instanceof Predicate predicate ? predicate.name() : "";
    Stream<Expression> parts = Stream.of(filter.children());
    if (name.equals("NOT")) {
      return mayGive(!wanted, filter.children()[0], values);
    }
    if (name.equals("AND") || name.equals("OR")) {
      return wanted == name.equals("AND")
          ? parts.allMatch(part -> mayGive(wanted, part, values))
          : parts.anyMatch(part -> mayGive(wanted, part, values));
    }
    List<Object> operands = parts.map(part -> value(part, values)).toList();
    if (operands.isEmpty() || operands.contains(Absent.UNKNOWN)) {
      return true;
    }
    List<Object> present = operands.stream().filter(operand -> operand != Absent.NULL).toList();
    boolean complete = present.size() == operands.size();
    IntUnaryOperator order = index -> compare(present.get(0), present.get(index));
    return switch (name) {
      case "IS_NULL" -> wanted != complete;
      case "IS_NOT_NULL" -> wanted == complete;
      case "=" -> complete && wanted == (order.applyAsInt(1) == 0);
      case "<>" -> complete && wanted == (order.applyAsInt(1) != 0);
      case "<" -> complete && wanted == (order.applyAsInt(1) < 0);
      case "<=" -> complete && wanted == (order.applyAsInt(1) <= 0);
      case ">" -> complete && wanted == (order.applyAsInt(1) > 0);
      case ">=" -> complete && wanted == (order.applyAsInt(1) >= 0);
      case "STARTS_WITH" ->
          complete
              && wanted == ((UTF8String) present.get(0)).startsWith((UTF8String) present.get(1));
      case "IN" ->
          operands.get(0) != Absent.NULL
              && wanted
                  == IntStream.range(1, present.size()).map(order).anyMatch(sign -> sign == 0);
      default -> true;
    };
  }

  /** In Spark's internal form, or an {@link Absent}. */
  private Object value(Expression operand, Map<String, Optional<Object>> values) {
    if (operand instanceof Literal<?> literal) {

      return isOrdered(literal.dataType())
          ? Objects.requireNonNullElse(literal.value(), Absent.NULL)
          : Absent.UNKNOWN;
    }
    // Spark compares a DATE as text with a list of texts.
    if (operand instanceof Cast cast
        && cast.dataType().equals(DataTypes.StringType)
        && typeOf(cast.expression()).equals(DataTypes.DateType)) {
      Object days = value(cast.expression(), values);
      return days instanceof Integer day
          ? UTF8String.fromString(LocalDate.ofEpochDay(day).toString())
          : days;
    }
    return isOrdered(typeOf(operand))
        ? values
            .getOrDefault(((NamedReference) operand).fieldNames()[0], Optional.of(Absent.UNKNOWN))
            .orElse(Absent.NULL)
        : Absent.UNKNOWN;
  }

  /** SQL and Java order NaN and zeros differently. */
  private static boolean isOrdered(DataType type) {
    return Schemas.isScalar(type) && !Schemas.isFloating(type);
  }

  private DataType typeOf(Expression operand) {
    return operand instanceof NamedReference name && columns.has(name.fieldNames()[0])
        ? columns.schema().apply(name.fieldNames()[0]).dataType()
        : DataTypes.NullType;
  }

  @SuppressWarnings("unchecked") // Spark has given both sides one type.
  private static int compare(Object left, Object right) {
    return left instanceof UTF8String text
        ? Arrays.compareUnsigned(text.getBytes(), ((UTF8String) right).getBytes())
        : ((Comparable<Object>) left).compareTo(right);
  }
}
