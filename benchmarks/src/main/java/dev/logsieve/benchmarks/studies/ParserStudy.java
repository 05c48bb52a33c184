package dev.logsieve.benchmarks.studies;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.Iterator;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.commons.io.function.Uncheck;

/** What mapPartitions is for: building something costly once. */
final class ParserStudy implements Study {
  @Override
  public String name() {
    return "parser";
  }

  @Override
  public String claim() {
    return "Build a parser for each partition, not for each record.";
  }

  @Override
  public void run(Lab lab) throws IOException {
    String logs = lab.accessLog(0.1);
    lab.race(
        "Summing one field with Jackson",
        lab.arm(
            "per-record",
            "a new ObjectMapper in map",
            engine ->
                Rdds.sum(
                    engine, Rdds.lines(engine, logs).map(line -> bytes(new ObjectMapper(), line)))),
        lab.arm(
            "per-partition",
            "a new ObjectMapper in mapPartitions",
            engine ->
                Rdds.sum(
                    engine, Rdds.lines(engine, logs).mapPartitions(ParserStudy::withOneParser))));
  }

  private static Iterator<Long> withOneParser(Iterator<String> lines) {
    ObjectMapper parser = new ObjectMapper();
    return IteratorUtils.transformedIterator(lines, line -> bytes(parser, line));
  }

  private static long bytes(ObjectMapper parser, String line) {
    return Uncheck.get(() -> parser.readTree(line)).path("bytes").asLong();
  }
}
