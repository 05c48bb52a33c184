package dev.logsieve.reader.source;

import dev.logsieve.reader.rows.FolderColumns;
import dev.logsieve.reader.spark.SparkInternals;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.sources.And;
import org.apache.spark.sql.sources.EqualTo;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.GreaterThan;
import org.apache.spark.sql.sources.GreaterThanOrEqual;
import org.apache.spark.sql.sources.In;
import org.apache.spark.sql.sources.IsNotNull;
import org.apache.spark.sql.sources.IsNull;
import org.apache.spark.sql.sources.LessThan;
import org.apache.spark.sql.sources.LessThanOrEqual;
import org.apache.spark.sql.sources.Not;
import org.apache.spark.sql.sources.Or;
import org.apache.spark.sql.sources.StringStartsWith;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Tells from a folder's path that no row in it can pass a query's filters. Whatever it does not
 * know, of a column or of a kind of filter, it takes to be possible.
 */
record FolderFilter(FolderColumns columns, List<Filter> filters) {
  /** Those that name a folder column. */
  Filter[] used() {
    return filters.stream()
        .filter(
            filter ->
                Stream.of(filter.references()).map(FolderFilter::unquoted).anyMatch(columns::has))
        .toArray(Filter[]::new);
  }

  boolean mayMatch(Path folder) {
    if (used().length == 0) {
      return true;
    }
    Map<String, Optional<Object>> values = columns.known(folder);
    return filters.stream().allMatch(filter -> mayGive(true, filter, values));
  }

  /** Null is neither true nor false, so NOT has to ask about false, and cannot just negate. */
  private static boolean mayGive(
      boolean wanted, Filter filter, Map<String, Optional<Object>> values) {
    if (filter instanceof Not not) {
      return mayGive(!wanted, not.child(), values);
    }
    if (filter instanceof And and) {
      return wanted
          ? mayGive(true, and.left(), values) && mayGive(true, and.right(), values)
          : mayGive(false, and.left(), values) || mayGive(false, and.right(), values);
    }
    if (filter instanceof Or or) {
      return mayGive(!wanted, new And(new Not(or.left()), new Not(or.right())), values);
    }
    Optional<Object> value =
        filter.references().length == 1 ? values.get(unquoted(filter.references()[0])) : null;
    // SQL and Java order NaN and zeros differently.
    if (value == null
        || value.filter(known -> known instanceof Double || known instanceof Float).isPresent()) {
      return true;
    }
    if (filter instanceof IsNull || filter instanceof IsNotNull) {
      return wanted == (value.isEmpty() == filter instanceof IsNull);
    }
    Optional<Predicate<Object>> test = test(filter);
    return test.isEmpty() || value.filter(known -> test.get().test(known) == wanted).isPresent();
  }

  /** For the filters that are null wherever their column is. */
  private static Optional<Predicate<Object>> test(Filter filter) {
    if (filter instanceof EqualTo equal) {
      return order(equal.value(), sign -> sign == 0);
    } else if (filter instanceof LessThan less) {
      return order(less.value(), sign -> sign < 0);
    } else if (filter instanceof LessThanOrEqual atMost) {
      return order(atMost.value(), sign -> sign <= 0);
    } else if (filter instanceof GreaterThan greater) {
      return order(greater.value(), sign -> sign > 0);
    } else if (filter instanceof GreaterThanOrEqual atLeast) {
      return order(atLeast.value(), sign -> sign >= 0);
    } else if (filter instanceof In in) {
      return Optional.of(
          known ->
              Stream.of(in.values())
                  .anyMatch(other -> other != null && compare(known, other) == 0));
    } else if (filter instanceof StringStartsWith start) {
      return Optional.of(known -> known.toString().startsWith(start.value()));
    }
    return Optional.empty();
  }

  private static Optional<Predicate<Object>> order(@Nullable Object other, IntPredicate holds) {
    return Optional.ofNullable(other).map(value -> known -> holds.test(compare(known, value)));
  }

  @SuppressWarnings("unchecked") // Spark has cast the filter's value to the column's type.
  private static int compare(Object known, Object other) {
    Object internal = SparkInternals.toInternal(other);
    return known instanceof UTF8String text
        ? Arrays.compareUnsigned(text.getBytes(), ((UTF8String) internal).getBytes())
        : ((Comparable<Object>) known).compareTo(internal);
  }

  /** Spark quotes a name that is not plain. A dot outside quotes leads into a struct. */
  private static String unquoted(String reference) {
    return reference.matches("`([^`]|``)*`")
        ? reference.substring(1, reference.length() - 1).replace("``", "`")
        : reference.contains(".") ? "" : reference;
  }
}
