package dev.logsieve.aggregate;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.expression.NumberedColumns;
import dev.logsieve.pipeline.job.BlockShuffle;
import dev.logsieve.reader.pushdown.BlockMerger;
import dev.logsieve.reader.pushdown.Blocks;
import dev.logsieve.reader.pushdown.Formula;
import dev.logsieve.reader.pushdown.Grouping;
import dev.logsieve.reader.spark.SparkInternals;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Turns the scan's value counts into partial totals. The counts are shuffled in {@link Blocks}, so
 * each value of a group is in one bucket only, and each bucket can count its distinct values by
 * itself.
 *
 * @param groups how many of the counts' columns are the group's values. The counted values follow,
 *     then the sums, and then the count.
 * @param totals those that need the values, each on its column of the counts
 */
record DistinctValues(Blocks blocks, int groups, List<Total> totals) implements Serializable {

  private Grouping counts() {
    return blocks.grouping();
  }

  /** The groups, the sums, and then {@link #totals}. */
  private StructType schema() {
    List<Grouping.Total> sums = counts().totals().subList(0, counts().totals().size() - 1);
    return NumberedColumns.schema(
        Stream.of(
                counts().keys().stream().limit(groups).map(Formula::type),
                sums.stream().map(Grouping.Total::type),
                totals.stream()
                    .map(
                        total ->
                            total.kind() == Total.Kind.PERCENTILE
                                ? DataTypes.BinaryType
                                : total.type()))
            .flatMap(types -> types)
            .toList());
  }

  Dataset<Row> partialTotals(Dataset<Row> scanned) {
    return BlockShuffle.merge(scanned, schema(), sorted -> new Buckets(sorted)::mergeNext);
  }

  /** A row for each group of each batch of buckets, and one for each of the scan's sums. */
  private final class Buckets {
    private final StructField[] columns = counts().schema().fields();
    private final int firstSum = counts().keys().size();
    private final int sums = columns.length - 1 - firstSum;
    private final List<Object> key = Arrays.asList(new Object[groups]);
    private final BlockMerger merger;

    Buckets(Iterator<InternalRow> sorted) {
      merger = new BlockMerger(counts(), sorted, /* isFinal= */ false);
    }

    Iterator<InternalRow> mergeNext() {
      List<Object[]> rows = new ArrayList<>();
      Map<List<Object>, Object[]> byGroup = new HashMap<>();
      merger.mergeNext(counted -> add(counted, byGroup, rows));
      return IteratorUtils.transformedIterator(rows.iterator(), this::finished);
    }

    private void add(
        InternalRow counted, Map<List<Object>, Object[]> byGroup, List<Object[]> rows) {
      for (int column = 0; column < groups; column++) {
        key.set(column, value(counted, column));
      }
      boolean hasValue = false;
      for (int column = groups; column < firstSum; column++) {
        hasValue |= !counted.isNullAt(column);
      }
      Object[] row = hasValue ? byGroup.get(key) : null;
      if (row == null) {
        row = Arrays.copyOf(key.toArray(), groups + sums + totals.size());
        rows.add(row);
        for (int sum = 0; sum < sums; sum++) {
          row[groups + sum] = value(counted, firstSum + sum);
        }
        byGroup.put(new ArrayList<>(key), row);
      }
      for (int index = 0; index < totals.size(); index++) {
        if (!counted.isNullAt(totals.get(index).column())) {
          row[groups + sums + index] =
              added(totals.get(index), row[groups + sums + index], counted);
        }
      }
    }

    private Object added(Total total, @Nullable Object soFar, InternalRow counted) {
      if (total.kind() == Total.Kind.COUNT_DISTINCT) {
        return soFar == null ? 1L : (Long) soFar + 1;
      }
      Object value = requireNonNull(value(counted, total.column()));
      if (total.kind() == Total.Kind.PERCENTILE) {
        ValueCounts counts = soFar == null ? new ValueCounts() : (ValueCounts) soFar;
        counts.add(((Number) value).doubleValue(), counted.getLong(columns.length - 1));
        return counts;
      }
      int direction = total.kind() == Total.Kind.MAX ? 1 : -1;
      return soFar == null
              || direction
                      * Arrays.compareUnsigned(
                          ((UTF8String) value).getBytes(), ((UTF8String) soFar).getBytes())
                  > 0
          ? value
          : soFar;
    }

    private @Nullable Object value(InternalRow counted, int column) {
      DataType type = columns[column].dataType();
      return type instanceof StringType ? counted.getUTF8String(column) : counted.get(column, type);
    }

    private InternalRow finished(Object[] row) {
      Arrays.setAll(
          row, column -> row[column] instanceof ValueCounts counts ? counts.bytes() : row[column]);
      return SparkInternals.row(row);
    }
  }
}
