package dev.logsieve.benchmarks.studies;

import java.io.IOException;
import java.util.Iterator;
import org.apache.commons.collections4.IteratorUtils;

/** With nothing to set up, is a call for each partition any cheaper than one for each record? */
final class MapStudy implements Study {
  @Override
  public String name() {
    return "map";
  }

  @Override
  public String claim() {
    return "mapPartitions is faster than map.";
  }

  @Override
  public void run(Lab lab) throws IOException {
    String logs = lab.accessLog(1);
    lab.race(
        "The length of each line",
        lab.arm(
            "map",
            "Spark calls the function for each line",
            engine -> Rdds.sum(engine, Rdds.lines(engine, logs).map(MapStudy::length))),
        lab.arm(
            "mapPartitions",
            "an iterator calls it for each line",
            engine -> Rdds.sum(engine, Rdds.lines(engine, logs).mapPartitions(MapStudy::lengths))));
  }

  private static long length(String line) {
    return line.length();
  }

  private static Iterator<Long> lengths(Iterator<String> lines) {
    return IteratorUtils.transformedIterator(lines, MapStudy::length);
  }
}
