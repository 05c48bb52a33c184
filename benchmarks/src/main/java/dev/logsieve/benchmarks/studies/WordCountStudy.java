package dev.logsieve.benchmarks.studies;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.job.Batches;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import org.apache.commons.collections4.IterableUtils;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/** Three word counts. A few words are on every line, and each line has some of its own. */
final class WordCountStudy implements Study {
  private static final int MOST_LOCAL_WORDS = 500_000;

  @Override
  public String name() {
    return "word-count";
  }

  @Override
  public String claim() {
    return "Use reduceByKey, not groupByKey; pre-aggregating by hand is faster still.";
  }

  @Override
  public void run(Lab lab) throws IOException {
    String logs = lab.accessLog(0.01);
    lab.race(
        "Counting words",
        lab.arm(
            "groupByKey",
            "shuffles a 1 for every word",
            engine ->
                Rdds.totals(
                    engine,
                    ones(engine, logs)
                        .groupByKey()
                        .mapValues(all -> (long) IterableUtils.size(all)))),
        lab.arm(
            "reduceByKey",
            "Spark adds up before the shuffle",
            engine -> Rdds.totals(engine, ones(engine, logs).reduceByKey(Long::sum))),
        lab.arm(
            "local",
            "a bounded HashMap in mapPartitions, then reduceByKey",
            engine ->
                Rdds.totals(
                    engine,
                    words(engine, logs)
                        .mapPartitionsToPair(WordCountStudy::countLocally)
                        .reduceByKey(Long::sum))));
  }

  private static JavaRDD<String> words(Engine engine, String logs) {
    return Rdds.lines(engine, logs)
        .flatMap(line -> Arrays.asList(StringUtils.split(line, "\":,/ ")).iterator());
  }

  private static JavaPairRDD<String, Long> ones(Engine engine, String logs) {
    return words(engine, logs).mapToPair(word -> new Tuple2<>(word, 1L));
  }

  private static Iterator<Tuple2<String, Long>> countLocally(Iterator<String> words) {
    return new Batches<>() {
      @Override
      protected Iterator<Tuple2<String, Long>> nextBatch() {
        Map<String, long[]> counts = new HashMap<>();
        while (counts.size() < MOST_LOCAL_WORDS && words.hasNext()) {
          counts.computeIfAbsent(words.next(), word -> new long[1])[0]++;
        }
        return IteratorUtils.transformedIterator(
            counts.entrySet().iterator(),
            count -> new Tuple2<>(count.getKey(), count.getValue()[0]));
      }
    };
  }
}
