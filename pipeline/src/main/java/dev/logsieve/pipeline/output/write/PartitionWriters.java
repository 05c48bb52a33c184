package dev.logsieve.pipeline.output.write;

import static java.util.Objects.requireNonNull;

import dev.logsieve.reader.spark.CompactRows;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * Writes those of a scan task's rows that make files of a good size, so that they need no shuffle.
 * Rows in time order nearly all do.
 *
 * <p>A partition's rows are held until they are enough for a file. It then gets a writer, which
 * stays open. The rows of partitions that never get that far are handed back, to be shuffled and
 * written with those of the other tasks.
 *
 * <p>Which rows are handed back depends only on the rows and the limits. So every attempt of a task
 * agrees with every other.
 */
public final class PartitionWriters implements Closeable {
  private static final long MEMORY_FOR_A_WRITER = 4L << 20;
  private static final int MOST_WRITERS = 128;

  /** About what a held row, or a partition that has some, takes beside its values. */
  private static final int OVERHEAD_BYTES = 100;

  /**
   * With more open files than this, their columns no longer fit the processor's cache together. So
   * each file gets its rows in bursts.
   */
  private static final int CACHED_WRITERS = 8;

  private static final int BURST_BYTES = 32 << 10;

  private final FileWrite write;
  private final Limits limits;
  private final Consumer<InternalRow> handBack;
  private final Map<List<Object>, Partition> partitions = new LinkedHashMap<>();
  private final List<Partition> open = new ArrayList<>();
  private final List<WrittenFile> files = new ArrayList<>();

  /** Reused for every lookup, and copied only for a new partition. */
  private final List<Object> key;

  private @Nullable CompactRows compact;
  private long rows;
  private long heldBytes;
  private long writerBytes;

  /**
   * In bytes of rows that are not compressed.
   *
   * @param firstFile how much of a partition makes the task's first file for it
   * @param laterFile the same for any further one
   * @param memory half for held rows, and half for open files
   */
  public record Limits(long firstFile, long laterFile, long memory) implements Serializable {
    /** With so few tasks, a file from each is not many files for a partition. */
    private static final int FEW_TASKS = 4;

    /** A task's file may be this many times smaller than the size that was asked for. */
    private static final int LEEWAY = 16;

    /** {@code fileBytes} is the size to aim at. */
    public static Limits of(int tasks, long fileBytes, long memory) {
      long smallest = Math.min(fileBytes / LEEWAY, memory / 4);
      return new Limits(
          tasks <= FEW_TASKS ? Math.min(smallest, 512 << 10) : smallest, smallest, memory);
    }
  }

  private static final class Partition {
    private List<InternalRow> held = new ArrayList<>();
    private FileWrite.@Nullable TaskWriter writer;
    private long heldBytes;

    /** Rows that wait for the open file. */
    private CompactRows.@Nullable Buffer burst;

    private boolean hadFile;

    /** Whether the partition has had enough rows when there was no room for another writer. */
    private boolean isRefused;

    private long rows;

    /** The number of the task's row that was its last. */
    private long lastRow;
  }

  public PartitionWriters(FileWrite write, Limits limits, Consumer<InternalRow> handBack) {
    this.write = write;
    this.limits = limits;
    this.handBack = handBack;
    this.key = Arrays.asList(new Object[write.partitions().length]);
  }

  public void write(InternalRow row) throws IOException {
    Partition partition = key.isEmpty() && !open.isEmpty() ? open.get(0) : partitionOf(row);
    boolean isMixed = open.size() > CACHED_WRITERS && partition.lastRow < rows;
    partition.rows++;
    partition.lastRow = ++rows;
    if (key.isEmpty() && partition.writer == null) {
      // A shuffle would gather nothing.
      startFile(partition);
    }
    if (partition.writer != null && (isMixed || partition.burst != null)) {
      addToBurst(partition, row);
    } else if (partition.writer != null) {
      write(partition.writer, row);
    } else if (partition.isRefused) {
      handBack.accept(row);
    } else {
      hold(partition, row);
    }
  }

  private Partition partitionOf(InternalRow row) {
    for (int index = 0; index < key.size(); index++) {
      key.set(index, write.value(row, write.partitions()[index]));
    }
    Partition partition = partitions.get(key);
    if (partition == null) {
      partition = new Partition();
      partitions.put(key.stream().map(InternalRow::copyValue).toList(), partition);
    }
    return partition;
  }

  private void write(FileWrite.TaskWriter writer, InternalRow row) throws IOException {
    writerBytes -= writer.memory();
    writer.write(row);
    writerBytes += writer.memory();
    if (writerBytes > limits.memory / 2) {
      FileWrite.TaskWriter largest =
          open.stream()
              .map(each -> requireNonNull(each.writer))
              .max(Comparator.comparingLong(FileWrite.TaskWriter::memory))
              .orElseThrow();
      writerBytes -= largest.memory();
      largest.flush();
    }
  }

  private CompactRows compact() {
    compact = compact == null ? new CompactRows(write.schema()) : compact;
    return compact;
  }

  private void addToBurst(Partition partition, InternalRow row) throws IOException {
    partition.burst = partition.burst == null ? compact().new Buffer() : partition.burst;
    partition.burst.add(row);
    if (partition.burst.bytes() >= BURST_BYTES) {
      writeBurst(partition);
    }
  }

  private void writeBurst(Partition partition) throws IOException {
    if (partition.burst != null) {
      partition.burst.drain(row -> write(requireNonNull(partition.writer), row));
    }
  }

  private void hold(Partition partition, InternalRow row) throws IOException {
    InternalRow copy = compact().copy(row);
    partition.held.add(copy);
    partition.heldBytes += CompactRows.bytesOf(copy) + OVERHEAD_BYTES;
    heldBytes += CompactRows.bytesOf(copy) + OVERHEAD_BYTES;
    if (partition.heldBytes >= (partition.hadFile ? limits.laterFile : limits.firstFile)) {
      startFile(partition);
    } else if (heldBytes + (long) OVERHEAD_BYTES * partitions.size() > limits.memory / 2) {
      releaseSmallest();
    }
  }

  private void startFile(Partition partition) throws IOException {
    if (open.size()
        >= Math.max(1, Math.min(MOST_WRITERS, limits.memory / 2 / MEMORY_FOR_A_WRITER))) {
      Partition idlest = Collections.min(open, Comparator.comparingLong(each -> each.lastRow));
      // One that has been silent for as many rows as it had has probably had its turn.
      partition.isRefused = rows - idlest.lastRow < idlest.rows;
      if (partition.isRefused) {
        release(partition, handBack);
        return;
      }
      finish(idlest);
    }
    FileWrite.TaskWriter writer = write.openTask();
    partition.writer = writer;
    partition.hadFile = true;
    open.add(partition);
    release(partition, row -> Uncheck.run(() -> write(writer, row)));
  }

  /** Frees at least half of the memory for held rows. */
  private void releaseSmallest() {
    List<Partition> bySize = new ArrayList<>(partitions.values());
    bySize.sort(Comparator.comparingLong(partition -> partition.heldBytes));
    for (Partition partition : bySize) {
      if (heldBytes > limits.memory / 8) {
        release(partition, handBack);
      }
    }
    partitions
        .values()
        .removeIf(
            partition -> partition.held.isEmpty() && !partition.hadFile && !partition.isRefused);
  }

  private void release(Partition partition, Consumer<InternalRow> taker) {
    partition.held.forEach(taker);
    partition.held = new ArrayList<>();
    heldBytes -= partition.heldBytes;
    partition.heldBytes = 0;
  }

  private void finish(Partition partition) throws IOException {
    writeBurst(partition);
    FileWrite.TaskWriter writer = requireNonNull(partition.writer);
    writerBytes -= writer.memory();
    files.addAll(writer.finish());
    partition.writer = null;
    partition.burst = null;
    open.remove(partition);
  }

  /** Hands back the rows that are still held, completes the files, and returns them. */
  public List<WrittenFile> finish() throws IOException {
    for (Partition partition : partitions.values()) {
      release(partition, handBack);
      if (partition.writer != null) {
        finish(partition);
      }
    }
    return files;
  }

  @Override
  public void close() throws IOException {
    FileTarget target = write.target();
    try (target) {
      IOUtils.close(open.stream().map(partition -> partition.writer).toArray(Closeable[]::new));
    }
  }
}
