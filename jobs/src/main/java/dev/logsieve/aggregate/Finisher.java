package dev.logsieve.aggregate;

import static java.util.Objects.requireNonNull;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import dev.logsieve.pipeline.expression.Metric;
import dev.logsieve.pipeline.expression.NumberedColumns;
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

/** Makes metrics from totals, with Spark SQL's result types. All strategies end here. */
final class Finisher {
  private static final int MOST_DIGITS = 38;

  private Finisher() {}

  static Dataset<Row> finish(Dataset<Row> totals, AggregateJob job, Query query) {
    int groups = job.groups().size();
    List<Column> columns =
        new ArrayList<>(IntStream.range(0, groups).mapToObj(Finisher::column).toList());
    Dataset<Row> numbered = totals.toDF(query.resultSchema().fieldNames());
    if (groups > 0) {
      // A small result is one partition, so it comes out in order at no further cost.
      numbered = numbered.sortWithinPartitions(columns.toArray(Column[]::new));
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

  private static Column metric(Metric metric, List<Column> totals) {
    Column total = totals.get(0);
    if (metric.kind() != Metric.Kind.SUM && metric.kind() != Metric.Kind.AVG) {
      return total;
    }
    DataType type = requireNonNull(metric.term()).type();
    String name = metric.toString();
    if (metric.kind() == Metric.Kind.SUM) {
      if (type instanceof DecimalType decimal) {
        return exact(name, total, lit(1L), decimal(decimal.precision() + 10, decimal.scale()));
      }
      return Schemas.isWhole(type) ? exact(name, total, lit(1L), DataTypes.LongType) : total;
    }
    Column count = totals.get(1);
    return type instanceof DecimalType decimal
        ? exact(name, total, count, decimal(decimal.precision() + 4, decimal.scale() + 4))
        : functions.when(count.gt(0), total.cast(DataTypes.DoubleType).divide(count));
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
