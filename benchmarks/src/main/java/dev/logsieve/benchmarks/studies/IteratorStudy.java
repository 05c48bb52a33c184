package dev.logsieve.benchmarks.studies;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.reader.error.Messages;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The usual way to write mapPartitions fills a list, and so holds the whole partition. */
final class IteratorStudy implements Study {
  @Override
  public String name() {
    return "iterator";
  }

  @Override
  public String claim() {
    return "mapPartitions should return a lazy iterator, not a list.";
  }

  @Override
  public void run(Lab lab) throws IOException {
    String logs = lab.accessLog(0.1);
    lab.race(
        "Splitting lines into fields",
        lab.arm(
            "streaming",
            "splits a line when it is asked for",
            engine -> countFields(engine, logs, IteratorStudy::streaming)),
        lab.arm(
            "gathered",
            "splits all lines into a list first",
            engine -> countFields(engine, logs, IteratorStudy::gathered)));

    JavaRDD<String> lines = Rdds.lines(lab.engine(), logs);
    String streaming = Messages.size(heldBytes(lines, IteratorStudy::streaming));
    String gathered = Messages.size(heldBytes(lines, IteratorStudy::gathered));
    lab.notes()
        .add(
            new Notebook.Finding(
                "Peak memory of one task, which Spark's own metric does not see",
                "A task holds " + gathered + " with a list, and " + streaming + " without.",
                List.of(
                    List.of("arm", "live heap gained"),
                    List.of("streaming", streaming),
                    List.of("gathered", gathered))));
  }

  private static Iterator<String[]> streaming(Iterator<String> lines) {
    return IteratorUtils.transformedIterator(lines, line -> StringUtils.split(line, ','));
  }

  private static Iterator<String[]> gathered(Iterator<String> lines) {
    List<String[]> all = new ArrayList<>();
    lines.forEachRemaining(line -> all.add(StringUtils.split(line, ',')));
    return all.iterator();
  }

  private static Dataset<Row> countFields(
      Engine engine, String logs, FlatMapFunction<Iterator<String>, String[]> split) {
    return Rdds.sum(
        engine, Rdds.lines(engine, logs).mapPartitions(split).map(fields -> (long) fields.length));
  }

  /**
   * Runs the first partition alone, and weighs the heap as its first and its last line are read.
   */
  private static long heldBytes(
      JavaRDD<String> lines, FlatMapFunction<Iterator<String>, String[]> split) {
    JavaRDD<Long> held =
        lines.mapPartitions(
            partition -> {
              long before = liveBytes();
              long[] peak = {before};
              Iterator<String> watched =
                  IteratorUtils.transformedIterator(
                      partition,
                      line -> {
                        peak[0] = partition.hasNext() ? peak[0] : Math.max(before, liveBytes());
                        return line;
                      });
              split.call(watched).forEachRemaining(fields -> {});
              return List.of(peak[0] - before).iterator();
            });
    return held.collectPartitions(new int[] {0})[0].get(0);
  }

  private static long liveBytes() {
    System.gc();
    // What the collection left, without the buffers that threads have claimed since.
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .map(pool -> pool.getCollectionUsage())
        .filter(Objects::nonNull)
        .mapToLong(usage -> usage.getUsed())
        .sum();
  }
}
