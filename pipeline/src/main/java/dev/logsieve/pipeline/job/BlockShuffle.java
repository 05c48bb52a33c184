package dev.logsieve.pipeline.job;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.spark.InternalRows;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.pushdown.Blocks;
import dev.logsieve.reader.pushdown.Pushdown;
import java.io.Serializable;
import java.util.Iterator;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;

/** The shuffle of a scan's {@link Blocks}, after which each task has whole buckets in order. */
public final class BlockShuffle {
  private BlockShuffle() {}

  /** Makes a task's rows from its blocks. */
  public interface Merger extends Serializable {
    /**
     * Each call of the result gives the rows of the next few buckets, and none only if no block is
     * left.
     */
    Supplier<Iterator<InternalRow>> open(Iterator<InternalRow> sortedBlocks);
  }

  /** Blocks of a size that suits the engine's shuffles and this input. */
  public static Blocks blocks(Pushdown work, Engine engine, FileListing input) {
    return Blocks.of(work, engine.reducers(), input.weight());
  }

  /** The rows that a merger makes of the scanned blocks. */
  public static Dataset<Row> merge(Dataset<Row> scanned, StructType schema, Merger merger) {
    return InternalRows.mapPartitions(
        scanned.repartition(functions.col(Blocks.BUCKET)).sortWithinPartitions(Blocks.BUCKET),
        schema,
        partition ->
            new Batches<>() {
              private final Supplier<Iterator<InternalRow>> batches = merger.open(partition);

              @Override
              protected Iterator<InternalRow> nextBatch() {
                return batches.get();
              }
            });
  }
}
