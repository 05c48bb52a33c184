package dev.logsieve.query;

import dev.logsieve.cli.Cli;
import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.error.ExitStatus;
import dev.logsieve.pipeline.error.Failure;
import dev.logsieve.reader.spark.PushdownRule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.SparkSession;

/**
 * Runs random queries under random settings, through the job and through the data source. The job
 * must give the same status and rows with push-down on and off, and every result must be that of
 * Spark's own JSON reader. It uses no test library, so that spark-submit can run it on both Spark
 * lines.
 */
final class PushdownComparison {
  private static final List<String> ZONES =
      List.of(
          "Asia/Kolkata",
          "Europe/Berlin",
          "America/St_Johns",
          "Africa/Monrovia",
          "Pacific/Kiritimati",
          "UTC");

  private final SparkSession spark;
  private final Path folder;
  private final Random random;
  private final String input;
  private final String zone;
  private final String splitSize;

  /** The session must have logsieve's extension, and be of the JVM's default application. */
  PushdownComparison(SparkSession parent, Path folder, long seed) throws IOException {
    this.spark = parent.newSession();
    this.folder = folder;
    this.random = new Random(new SplittableRandom(seed).nextLong());
    this.input =
        Files.writeString(folder.resolve("in"), PushdownCases.standardRecords(seed))
            .toUri()
            .toString();
    this.zone = ZONES.get((int) (seed % ZONES.size()));
    this.splitSize = (10 << random.nextInt(4)) + "KiB";
    spark.conf().set("spark.sql.session.timeZone", zone);
    spark.conf().set("spark.sql.shuffle.partitions", 2);
  }

  /** Throws AssertionError at the first difference. */
  void run() {
    Map<String, List<String>> inRun = new LinkedHashMap<>();
    for (String sql : new RandomPushdownQueries(random).queries()) {
      boolean isAnsi = random.nextBoolean();
      Optional<List<String>> expected = source("json", true, sql);
      boolean hasExtension = random.nextInt(3) > 0;
      spark
          .conf()
          .set(
              "spark.sql.optimizer.excludedRules",
              hasExtension ? "" : PushdownRule.class.getName());
      compareIfBoth(
          isAnsi ? expected : source("json", false, sql),
          source("logsieve", isAnsi, sql),
          "the data source, ANSI " + isAnsi + ", extension " + hasExtension + ": " + sql);

      Optional<List<String>> plain = query(sql, false);
      compareIfBoth(expected, plain, "with no push-down: " + sql);
      if (plain.isPresent() && random.nextBoolean()) {
        inRun.put(sql, plain.get());
      } else {
        compare(plain, query(sql, true), "alone: " + sql);
      }
    }
    runTogether(inRun);
  }

  /** Spark's JSON reader applies some filters early too, so it may fail on other rows. */
  private void compareIfBoth(
      Optional<List<String>> expected, Optional<List<String>> found, String what) {
    if (expected.isPresent() && found.isPresent()) {
      compare(expected, found, what);
    }
  }

  private void compare(Object expected, Object found, String what) {
    if (!expected.equals(found)) {
      throw new AssertionError(
          "In %s with splits of %s, %s gives %.500s in place of %.500s"
              .formatted(zone, splitSize, what, found, expected));
    }
  }

  /** Empty if a cast fails on a value. */
  private Optional<List<String>> source(String format, boolean isAnsi, String sql) {
    SparkSession.setActiveSession(spark);
    spark.conf().set("spark.sql.ansi.enabled", isAnsi);
    spark
        .read()
        .format(format)
        .schema(PushdownCases.SCHEMA)
        .option("splitSize", splitSize)
        .load(input)
        .createOrReplaceTempView("logs");
    try {
      return Optional.of(PushdownCases.sorted(spark.sql(sql)));
    } catch (Exception failure) {
      if (ExceptionUtils.getRootCause(failure) instanceof NumberFormatException) {
        return Optional.empty();
      }
      throw new AssertionError(format + ": " + sql, failure);
    }
  }

  /** Empty if the query fails on a value. */
  private Optional<List<String>> query(String sql, boolean pushDown) {
    return job(
            "query",
            List.of(
                "--sql=" + sql, "--output=" + output("out"), "--set=input.push-down=" + pushDown))
        ? Optional.of(stored("out"))
        : Optional.empty();
  }

  private void runTogether(Map<String, List<String>> expected) {
    List<String> queries = List.copyOf(expected.keySet());
    List<String> arguments = new ArrayList<>(List.of("--set=aggregate.output=" + output("count")));
    for (int index = 0; index < queries.size(); index++) {
      arguments.add("--set=queries.q" + index + ".sql=" + queries.get(index));
      arguments.add("--set=queries.q" + index + ".output=" + output("q" + index));
    }
    compare(true, job("run", arguments), "the success of " + queries);
    for (int index = 0; index < queries.size(); index++) {
      compare(
          expected.get(queries.get(index)), stored("q" + index), "in run: " + queries.get(index));
    }
  }

  /** Returns false if it fails on a value, and throws if it fails in another way. */
  private boolean job(String command, List<String> own) {
    Stream<String> shared =
        Stream.of(
            command,
            "--input=" + input,
            "--schema=" + PushdownCases.SCHEMA,
            "--overwrite",
            "--set=query.format=parquet",
            "--set=input.time-zone=" + zone,
            "--set=input.split-size=" + splitSize);
    Optional<Failure> failure =
        Cli.run(
            Console.SILENT,
            new Abort(),
            Stream.concat(shared, own.stream()).toArray(String[]::new));
    if (failure.isPresent() && failure.get().status() != ExitStatus.DATA) {
      throw new AssertionError(own + ": " + failure.get().message());
    }
    return failure.isEmpty();
  }

  private String output(String name) {
    return folder.resolve(name).toUri().toString();
  }

  private List<String> stored(String name) {
    SparkSession.setActiveSession(spark);
    return PushdownCases.sorted(spark.read().parquet(output(name)));
  }
}
