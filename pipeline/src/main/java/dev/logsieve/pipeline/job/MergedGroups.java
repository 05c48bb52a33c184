package dev.logsieve.pipeline.job;

import dev.logsieve.reader.pushdown.BlockMerger;
import dev.logsieve.reader.pushdown.Blocks;
import dev.logsieve.reader.pushdown.Grouping;
import dev.logsieve.reader.rows.Schemas;
import dev.logsieve.reader.spark.SparkInternals;
import java.math.BigInteger;
import java.util.Iterator;
import java.util.function.Supplier;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * The groups of a scan that pre-aggregates, each with its final totals. They take the place of
 * Spark's own aggregate, which needs several times as long for each group.
 *
 * @param sumsAsText whether a sum of whole numbers is given as text, which cannot overflow
 */
public record MergedGroups(Blocks blocks, boolean sumsAsText) implements BlockShuffle.Merger {

  /** From the scan's blocks to rows with the columns of the grouping. */
  public Dataset<Row> rows(Dataset<Row> scanned) {
    return BlockShuffle.merge(scanned, schema(), this);
  }

  private StructType schema() {
    StructField[] columns = blocks.grouping().schema().fields();
    for (int sum : sumsAsText ? wholeSums() : new int[0]) {
      columns[sum] = DataTypes.createStructField(columns[sum].name(), DataTypes.StringType, true);
    }
    return DataTypes.createStructType(columns);
  }

  private int[] wholeSums() {
    return blocks
        .grouping()
        .columns(
            total -> total.function() == Grouping.Function.SUM && Schemas.isWhole(total.type()));
  }

  @Override
  public Supplier<Iterator<InternalRow>> open(Iterator<InternalRow> sortedBlocks) {
    BlockMerger merger = new BlockMerger(blocks.grouping(), sortedBlocks, /* isFinal= */ true);
    int[] sums = wholeSums();
    return () ->
        IteratorUtils.transformedIterator(
            merger.finishNext(),
            group -> {
              for (int sum : sums) {
                group[sum] = finished(group[sum]);
              }
              return SparkInternals.row(group);
            });
  }

  private @Nullable Object finished(@Nullable Object sum) {
    if (sum instanceof BigInteger && !sumsAsText) {
      throw new SumOverflowException();
    }
    return sum != null && sumsAsText ? UTF8String.fromString(sum.toString()) : sum;
  }

  /** Its name says what went wrong where a query's parameters keep the message from being shown. */
  private static final class SumOverflowException extends ArithmeticException {
    private static final long serialVersionUID = 1;

    SumOverflowException() {
      super("a sum overflows BIGINT; cast its values to DECIMAL or DOUBLE.");
    }
  }
}
