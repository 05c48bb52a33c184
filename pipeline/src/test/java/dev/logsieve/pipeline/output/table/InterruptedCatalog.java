package dev.logsieve.pipeline.output.table;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.hadoop.HadoopTableOperations;
import org.apache.iceberg.util.LockManagers;

/**
 * A Hadoop catalog in which a test takes over the next commit of a snapshot, or steps in at a
 * reading.
 */
public final class InterruptedCatalog extends HadoopCatalog {
  /** Is given the real commit, to run or not. */
  static final AtomicReference<Consumer<Runnable>> NEXT = new AtomicReference<>();

  /** Runs before each reading of a table's metadata. */
  static final AtomicReference<Runnable> ON_REFRESH = new AtomicReference<>(() -> {});

  @Override
  protected TableOperations newTableOps(TableIdentifier table) {
    TableOperations real = super.newTableOps(table);
    return new HadoopTableOperations(
        new Path(defaultWarehouseLocation(table)),
        real.io(),
        getConf(),
        LockManagers.defaultLockManager()) {
      @Override
      public TableMetadata refresh() {
        ON_REFRESH.get().run();
        return super.refresh();
      }

      @Override
      public void commit(TableMetadata base, TableMetadata next) {
        boolean loads = base != null && next.snapshots().size() > base.snapshots().size();
        Consumer<Runnable> interruption = loads ? NEXT.getAndSet(null) : null;
        (interruption == null ? (Consumer<Runnable>) Runnable::run : interruption)
            .accept(() -> super.commit(base, next));
      }
    };
  }
}
