package dev.logsieve.aggregate;

import static java.util.Objects.requireNonNull;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.shiftright;
import static org.apache.spark.sql.functions.sum;

import dev.logsieve.pipeline.expression.NumberedColumns;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/**
 * The aggregation in column expressions. Catalyst plans the local pre-aggregation itself: the plan
 * has one aggregate before the shuffle and one after it.
 */
final class DataFrameAggregate {
  private static final int LIMB_BITS = 22;
  private static final long LIMB_MASK = (1L << LIMB_BITS) - 1;

  private DataFrameAggregate() {}

  static Dataset<Row> totals(Dataset<Row> rows, Aggregation query) {
    return grouped(
        rows.where(
            query.filters().stream().map(DataFrameAggregate::test).reduce(lit(true), Column::and)),
        query.groups().stream(),
        query.totals().stream().map(DataFrameAggregate::total).toList());
  }

  /** Merges the partial totals of a scan that has filtered and pre-aggregated. */
  static Dataset<Row> merged(Dataset<Row> rows, PartialTotals partials) {
    return grouped(
        partials.rows(rows),
        IntStream.range(0, partials.groups()).boxed(),
        partials.totals().stream().map(DataFrameAggregate::merged).toList());
  }

  private static Dataset<Row> grouped(
      Dataset<Row> rows, Stream<Integer> groups, List<Column> totals) {
    return rows.groupBy(groups.map(DataFrameAggregate::column).toArray(Column[]::new))
        .agg(totals.get(0), totals.stream().skip(1).toArray(Column[]::new));
  }

  private static Column merged(Total total) {
    Column value = column(total.column());
    return switch (total.kind()) {
      case ROWS, COUNT, COUNT_IF, COUNT_DISTINCT -> functions.coalesce(sum(value), lit(0L));
      case PERCENTILE -> MergedPercentile.function(total.fraction()).apply(value);
      default -> total(total);
    };
  }

  private static Column total(Total total) {
    Column value = column(total.column());
    return switch (total.kind()) {
      case ROWS -> count(lit(1));
      case COUNT -> count(value);
      case COUNT_IF -> functions.count_if(test(requireNonNull(total.check())));
      case COUNT_DISTINCT -> functions.count_distinct(value);
      case WHOLE_SUM -> wholeSum(value.cast(DataTypes.LongType)).cast(DataTypes.StringType);
      case DECIMAL_SUM -> sum(value).cast(DataTypes.StringType);
      case WIDE_SUM -> WideSum.function().apply(value.cast(DataTypes.StringType));
      case FLOATING_SUM -> sum(value);
      case MIN -> functions.min(value);
      case MAX -> functions.max(value);
      case PERCENTILE -> functions.percentile(value, lit(total.fraction()));
    };
  }

  /**
   * Sums the high, middle and low bits apart. None of the three can overflow in under two trillion
   * rows, and together they cost far less than one DECIMAL sum.
   */
  private static Column wholeSum(Column value) {
    return sum(shiftright(value, 2 * LIMB_BITS))
        .multiply(BigDecimal.valueOf(1L << (2 * LIMB_BITS)))
        .plus(
            sum(shiftright(value, LIMB_BITS).bitwiseAND(LIMB_MASK))
                .multiply(BigDecimal.valueOf(1L << LIMB_BITS)))
        .plus(sum(value.bitwiseAND(LIMB_MASK)));
  }

  private static Column test(ColumnCondition check) {
    return check.condition().on(column(check.column()));
  }

  private static Column column(int index) {
    return col(NumberedColumns.name(index));
  }
}
