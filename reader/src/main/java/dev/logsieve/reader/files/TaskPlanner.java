package dev.logsieve.reader.files;

import dev.logsieve.reader.error.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IOPredicate;

/** Cuts large files into splits, and packs small ones together, for tasks of about equal size. */
public final class TaskPlanner {
  private static final long SMALLEST_TASK = 8L << 20;
  private static final long BLOCK = 128L << 20;
  private static final long ROUNDS = 4;

  /** Opening a file takes about as long as scanning this many bytes. */
  private static final long OPENING_COST = 64L << 10;

  private final long target;
  private final List<ScanTask> tasks = new ArrayList<>();
  private final List<Split> packed = new ArrayList<>();
  private List<String> hosts = List.of();
  private long weight;
  private int splitCount;

  private TaskPlanner(long target) {
    this.target = target;
  }

  /** The most bytes for one task, as a user gives it. */
  public static long splitSize(String text) {
    return Values.size(text, 16, 1L << 40);
  }

  /**
   * How much input suits a task. On a cluster it is an HDFS block. On one machine no task has a
   * host to prefer, so they grow with the input, while each core has a few to even out its speed.
   */
  public static long usualSplitSize(boolean oneMachine, long inputBytes, int cores) {
    return oneMachine
        ? Math.max(2 * BLOCK, Math.min(8 * BLOCK, inputBytes / (ROUNDS * cores)))
        : BLOCK;
  }

  /**
   * Only a plain file can be cut, so this reads the first bytes of the files that are larger than a
   * task.
   */
  public static List<ScanTask> plan(
      Storage storage, List<InputFile> files, IntPredicate splittable, long largestTask, int cores)
      throws IOException {
    return plan(files, splittable, file -> Unpacker.isPacked(storage, file), largestTask, cores);
  }

  static List<ScanTask> plan(
      List<InputFile> files,
      IntPredicate splittable,
      IOPredicate<InputFile> isPacked,
      long largestTask,
      int cores)
      throws IOException {
    long total = files.stream().mapToLong(file -> file.weight() + OPENING_COST).sum();
    // With only a few tasks for each core, the last round of them should be a full one.
    long rounds = total / (withSlack(largestTask) * cores) + 1;
    long even = rounds > 8 ? largestTask : Math.max(SMALLEST_TASK, total / (rounds * cores) + 1);
    TaskPlanner planner = new TaskPlanner(Math.min(largestTask, even));
    List<Integer> large =
        IntStream.range(0, files.size())
            .filter(
                index ->
                    files.get(index).bytes() > withSlack(planner.target) && splittable.test(index))
            .boxed()
            .toList();
    Set<Integer> packed = ConcurrentHashMap.newKeySet();
    Parallel.forEach(
        large,
        index -> {
          if (isPacked.test(files.get(index))) {
            packed.add(index);
          }
        });
    for (int index = 0; index < files.size(); index++) {
      InputFile file = files.get(index);
      if (packed.contains(index)
          || !splittable.test(index)
          || (file.length() == 0 && file.looksCompressed())) {
        planner.add(index, file, 0, Split.TO_THE_END);
      } else {
        planner.cut(index, file);
      }
    }
    planner.endTask();
    // Even with no input one task runs, so that a total over everything has its row.
    return planner.tasks.isEmpty()
        ? List.of(new ScanTask(List.of(), List.of()))
        : List.copyOf(planner.tasks);
  }

  /** A short tail is not worth a task of its own. */
  private static long withSlack(long bytes) {
    return bytes + bytes / 10;
  }

  /** Splits are equal, or where tasks have hosts to prefer, start at multiples as blocks do. */
  private void cut(int index, InputFile file) throws IOException {
    long pieces = Math.max(0, file.bytes() - target / 10 - 1) / target + 1;
    long size = file.blocks().isEmpty() ? (file.bytes() + pieces - 1) / pieces : target;
    for (long start = file.start(); start < file.length(); ) {
      long end =
          file.length() - start <= withSlack(size)
              ? file.length()
              : file.blocks().isEmpty() ? start + size : (start / size + 1) * size;
      add(index, file, start, end);
      start = end;
    }
  }

  private void add(int index, InputFile file, long start, long end) throws IOException {
    long bytes = Math.min(end, file.length()) - start;
    long cost = OPENING_COST + (bytes == file.length() ? file.weight() : bytes);
    if (weight + cost > withSlack(target)) {
      endTask();
    }
    if (packed.isEmpty()) {
      hosts = file.hostsAt(start);
    }
    packed.add(
        new Split(
            splitCount++, index, file.path(), file.length(), start, end, bytes, file.progress()));
    weight += cost;
  }

  private void endTask() {
    if (!packed.isEmpty()) {
      tasks.add(new ScanTask(List.copyOf(packed), hosts));
      packed.clear();
      weight = 0;
    }
  }
}
