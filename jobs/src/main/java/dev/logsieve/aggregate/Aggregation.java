package dev.logsieve.aggregate;

import dev.logsieve.pipeline.expression.Condition;
import dev.logsieve.pipeline.expression.Metric;
import dev.logsieve.pipeline.expression.NumberedColumns;
import dev.logsieve.pipeline.expression.Term;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * An aggregation in terms of the scan's columns. Every strategy turns it into one row a group: the
 * group's values, then its totals.
 *
 * @param terms what the scan works out, one column each
 * @param groups the columns to group by
 * @param totalsOfMetric for each metric, the places of the totals that it needs
 */
record Aggregation(
    List<Term> terms,
    List<Integer> groups,
    List<ColumnCondition> filters,
    List<Total> totals,
    List<List<Integer>> totalsOfMetric,
    long localMemory)
    implements Serializable {

  static Aggregation of(AggregateJob job) {
    Aggregation query =
        new Aggregation(
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            job.localMemory());
    job.groups().forEach(group -> query.groups.add(place(query.terms, group.term())));
    job.conditions().forEach(condition -> query.filters.add(query.check(condition)));
    job.metrics().forEach(metric -> query.totalsOfMetric.add(query.totalsFor(metric)));
    return query;
  }

  private ColumnCondition check(Condition condition) {
    return new ColumnCondition(place(terms, condition.term()), condition);
  }

  private List<Integer> totalsFor(Metric metric) {
    Term term = metric.term();
    ColumnCondition check = metric.condition() == null ? null : check(metric.condition());
    int column = term == null ? -1 : place(terms, term);
    DataType type = term == null ? DataTypes.NullType : term.type();
    List<Total.Kind> kinds =
        switch (metric.kind()) {
          case COUNT -> List.of(term == null ? Total.Kind.ROWS : Total.Kind.COUNT);
          case COUNT_IF -> List.of(Total.Kind.COUNT_IF);
          case COUNT_DISTINCT -> List.of(Total.Kind.COUNT_DISTINCT);
          case SUM -> List.of(Total.Kind.sumOf(type));
          case AVG -> List.of(Total.Kind.sumOf(type), Total.Kind.COUNT);
          case MIN -> List.of(Total.Kind.MIN);
          case MAX -> List.of(Total.Kind.MAX);
          case PERCENTILE -> List.of(Total.Kind.PERCENTILE);
        };
    return kinds.stream()
        .map(kind -> place(totals, new Total(kind, column, type, check, metric.fraction())))
        .toList();
  }

  /** Where an item is in a list, adding it if it is new. So nothing is worked out twice. */
  private static <T> int place(List<T> items, T item) {
    if (!items.contains(item)) {
      items.add(item);
    }
    return items.indexOf(item);
  }

  boolean accepts(Row row) {
    for (ColumnCondition filter : filters) {
      if (!filter.holdsFor(row)) {
        return false;
      }
    }
    return true;
  }

  /** The places of the count_distinct totals. */
  List<Integer> distincts() {
    return IntStream.range(0, totals.size())
        .filter(index -> totals.get(index).kind() == Total.Kind.COUNT_DISTINCT)
        .boxed()
        .toList();
  }

  /** The types of the group's values. */
  List<DataType> groupTypes() {
    return groups.stream().map(column -> terms.get(column).type()).toList();
  }

  /** The schema of a strategy's result. */
  StructType resultSchema() {
    return NumberedColumns.schema(
        Stream.concat(groupTypes().stream(), totals.stream().map(Total::type)).toList());
  }
}
