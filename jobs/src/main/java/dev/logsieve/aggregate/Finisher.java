package dev.logsieve.aggregate;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import dev.logsieve.pipeline.expression.Metric;
import dev.logsieve.pipeline.expression.NamedTerm;
import dev.logsieve.pipeline.expression.NumberedColumns;
import dev.logsieve.pipeline.output.write.OutputFormat;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.rows.Schemas;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;

/** Makes metrics from totals, with Spark SQL's result types. All strategies end here. */
final class Finisher {
  private static final int MOST_DIGITS = 38;

  private Finisher() {}

  static Dataset<Row> finish(Dataset<Row> totals, AggregateJob job, Aggregation query) {
    int groups = job.groups().size();
    List<Column> columns =
        new ArrayList<>(IntStream.range(0, groups).mapToObj(Finisher::column).toList());
    Dataset<Row> numbered = totals.toDF(query.resultSchema().fieldNames());
    if (groups > 0) {
      // A small result is one partition, so it comes out in order at no further cost.
      // A printed table shows only the first rows, so those must be the first of all.
      Column[] keys = columns.toArray(Column[]::new);
      numbered =
          job.format() == OutputFormat.TABLE
              ? numbered.sort(keys)
              : numbered.sortWithinPartitions(keys);
    }
    for (int index = 0; index < job.metrics().size(); index++) {
      List<Column> parts =
          query.totalsOfMetric().get(index).stream().map(total -> column(groups + total)).toList();
      columns.add(metric(job.metrics().get(index), parts));
    }
    return numbered
        .select(columns.toArray(Column[]::new))
        .toDF(job.columnNames().toArray(String[]::new));
  }

  /** The columns that {@link #finish} gives. */
  static StructType columns(AggregateJob job) {
    StructType columns = new StructType();
    for (NamedTerm group : job.groups()) {
      columns = columns.add(group.name(), group.type());
    }
    for (Metric metric : job.metrics()) {
      columns = columns.add(metric.name(), type(metric), !metric.isCount());
    }
    return columns;
  }

  private static DataType type(Metric metric) {
    DataType input = metric.term() == null ? DataTypes.NullType : metric.term().type();
    return switch (metric.kind()) {
      case COUNT, COUNT_IF, COUNT_DISTINCT -> DataTypes.LongType;
      case MIN, MAX -> input;
      case PERCENTILE -> DataTypes.DoubleType;
      case SUM ->
          input instanceof DecimalType decimal
              ? decimal(decimal.precision() + 10, decimal.scale())
              : Schemas.isWhole(input) ? DataTypes.LongType : DataTypes.DoubleType;
      case AVG ->
          input instanceof DecimalType decimal
              ? decimal(decimal.precision() + 4, decimal.scale() + 4)
              : DataTypes.DoubleType;
    };
  }

  private static Column metric(Metric metric, List<Column> totals) {
    Column total = totals.get(0);
    boolean isExact = !type(metric).equals(DataTypes.DoubleType);
    return switch (metric.kind()) {
      case SUM -> isExact ? exact(metric.toString(), total, lit(1L), type(metric)) : total;
      case AVG ->
          isExact
              ? exact(metric.toString(), total, totals.get(1), type(metric))
              : functions.when(
                  totals.get(1).gt(0), total.cast(DataTypes.DoubleType).divide(totals.get(1)));
      // A count is NOT NULL under every strategy.
      case COUNT, COUNT_IF, COUNT_DISTINCT -> functions.coalesce(total, lit(0L));
      default -> total;
    };
  }

  private static DecimalType decimal(int precision, int scale) {
    return DataTypes.createDecimalType(
        Math.min(MOST_DIGITS, precision), Math.min(MOST_DIGITS, scale));
  }

  /** An exact sum divided by a count, if the result fits its type. */
  private static Column exact(String metric, Column sum, Column divisor, DataType type) {
    UDF2<String, Long, Object> narrow =
        (text, count) -> text == null ? null : narrow(metric, new BigDecimal(text), count, type);
    return functions.udf(narrow, type).apply(sum, divisor);
  }

  private static Object narrow(String metric, BigDecimal sum, long count, DataType type) {
    if (type instanceof DecimalType decimal) {
      BigDecimal value =
          sum.divide(BigDecimal.valueOf(count), decimal.scale(), RoundingMode.HALF_UP);
      if (value.precision() <= decimal.precision()) {
        return value;
      }
    } else if (sum.toBigInteger().bitLength() < Long.SIZE) {
      return sum.longValue();
    }
    throw UserException.data(
        metric
            + " overflows "
            + type.sql()
            + ": a group's values add up to "
            + sum.toPlainString()
            + ".",
        "Declare the field as a wider DECIMAL, or as DOUBLE.");
  }

  private static Column column(int index) {
    return col(NumberedColumns.name(index));
  }
}
