package dev.logsieve.aggregate;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.expression.NumberedColumns;
import dev.logsieve.pipeline.expression.Term;
import dev.logsieve.pipeline.job.BlockShuffle;
import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.job.ScanWork;
import dev.logsieve.reader.pushdown.Formula;
import dev.logsieve.reader.pushdown.Grouping;
import dev.logsieve.reader.pushdown.Pushdown;
import dev.logsieve.reader.rows.ColumnProjection;
import dev.logsieve.reader.rows.FieldPath;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.spark.SparkInternals;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.collections4.ListUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;

/**
 * An aggregation whose filters and first level run inside the scan, so that a strategy only merges
 * partial totals.
 *
 * <p>A total such as count_distinct or percentile needs the values themselves. For each column of
 * those, the scan counts how often each value occurs in each group, and {@link DistinctValues}
 * merges those counts.
 *
 * @param work if it merges groups, no strategy has anything left to merge. It is NONE if {@code
 *     values} does the work.
 * @param values present if any total needs the values
 * @param totals the query's, each on its column of {@link #rows}
 */
record PartialTotals(
    ScanWork work, Optional<DistinctValues> values, int groups, List<Total> totals) {
  private static final Grouping.Total RECORDS = count(Formula.Constant.TRUE);

  /** Empty if the scan cannot do the work. */
  static Optional<PartialTotals> of(Aggregation query, JobContext context) {
    if (!query.terms().stream().map(Term::type).allMatch(Formula::takes)
        || query.groups().size() + query.totals().size() >= Grouping.MOST_COLUMNS) {
      return Optional.empty();
    }
    Set<Formula> filters =
        query.filters().stream().map(check -> test(query, check)).collect(Collectors.toSet());
    List<Formula> groups = query.groups().stream().map(column -> column(query, column)).toList();
    List<Total> summed = query.totals().stream().filter(total -> !needsValues(total)).toList();
    List<Grouping.Total> sums = summed.stream().map(total -> partial(query, total)).toList();
    List<Total> valued = query.totals().stream().filter(PartialTotals::needsValues).toList();
    List<Total> order = ListUtils.union(summed, valued);
    List<Total> totals =
        query.totals().stream()
            .map(total -> total.on(groups.size() + order.indexOf(total)))
            .toList();
    if (valued.isEmpty()) {
      Pushdown work = new Pushdown(filters, List.of(new Grouping(groups, sums)));
      return Optional.of(
          new PartialTotals(
              ScanWork.of(work, context.engine(), context.inputs().json(), /* sumsAsText= */ true),
              Optional.empty(),
              groups.size(),
              totals));
    }

    List<Formula> values =
        valued.stream().map(total -> column(query, total.column())).distinct().toList();
    Pushdown work = new Pushdown(filters, valueCounts(groups, values, sums));

    DistinctValues distinct =
        new DistinctValues(
            BlockShuffle.blocks(work, context.engine(), context.inputs().json()),
            groups.size(),
            valued.stream()
                .map(
                    total ->
                        total.on(groups.size() + values.indexOf(column(query, total.column()))))
                .toList());
    return Optional.of(
        new PartialTotals(ScanWork.NONE, Optional.of(distinct), groups.size(), totals));
  }

  /**
   * One grouping for the sums, and one for each value. All have the groups, every value, the sums
   * and a count, with nulls for what belongs to the others.
   */
  private static List<Grouping> valueCounts(
      List<Formula> groups, List<Formula> values, List<Grouping.Total> sums) {
    List<Grouping> groupings = new ArrayList<>();
    if (!sums.isEmpty()) {
      groupings.add(
          new Grouping(
              ListUtils.union(groups, values.stream().map(PartialTotals::nothing).toList()),
              ListUtils.union(sums, List.of(RECORDS))));
    }
    List<Grouping.Total> empty =
        sums.stream().map(sum -> new Grouping.Total(sum.function(), nothing(sum.value()))).toList();
    for (Formula counted : values) {
      groupings.add(
          new Grouping(
              ListUtils.union(
                  groups,
                  values.stream()
                      .map(value -> value.equals(counted) ? value : nothing(value))
                      .toList()),
              ListUtils.union(empty, List.of(RECORDS))));
    }
    return groupings;
  }

  /** The scan keeps the least and the greatest of numbers only. */
  private static boolean needsValues(Total total) {
    return switch (total.kind()) {
      case COUNT_DISTINCT, PERCENTILE -> true;
      case MIN, MAX -> total.input().equals(DataTypes.StringType);
      default -> false;
    };
  }

  private static Grouping.Total partial(Aggregation query, Total total) {
    return switch (total.kind()) {
      case ROWS -> RECORDS;
      case COUNT -> count(column(query, total.column()));
      case COUNT_IF ->
          count(
              Formula.Call.of(
                  Formula.Operator.CASE_WHEN,
                  test(query, requireNonNull(total.check())),
                  Formula.Constant.TRUE));
      case MIN -> new Grouping.Total(Grouping.Function.MIN, column(query, total.column()));
      case MAX -> new Grouping.Total(Grouping.Function.MAX, column(query, total.column()));
      default -> new Grouping.Total(Grouping.Function.SUM, column(query, total.column()));
    };
  }

  private static Grouping.Total count(Formula value) {
    return new Grouping.Total(Grouping.Function.COUNT, value);
  }

  /** A null of the same type. */
  private static Formula nothing(Formula value) {
    return new Formula.Constant(null, value.type());
  }

  private static Formula column(Aggregation query, int column) {
    return new Formula.Column(
        new FieldPath(List.of(NumberedColumns.name(column))), query.terms().get(column).type());
  }

  private static Formula test(Aggregation query, ColumnCondition check) {
    Formula column = column(query, check.column());
    return new Formula.Compare(
        column,
        check.condition().operator(),
        new Formula.Constant(SparkInternals.toInternal(check.condition().value()), column.type()));
  }

  /** What the scan makes of the decoded terms. A task holds about {@code memory} bytes. */
  Projection applyTo(ColumnProjection terms, long memory) {
    return values
        .map(distinct -> distinct.blocks().applyTo(terms, memory))
        .orElseGet(() -> work.applyTo(terms, memory));
  }

  /**
   * From the scan's rows to partial totals: the groups' values, and then a column for each total.
   */
  Dataset<Row> rows(Dataset<Row> scanned) {
    return values.map(distinct -> distinct.partialTotals(scanned)).orElse(scanned);
  }
}
