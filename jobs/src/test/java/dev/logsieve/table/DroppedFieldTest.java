package dev.logsieve.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.EventLoggingListener;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import scala.Option;

/**
 * A marker that is planted in dropped fields, in every way, is in nothing that a run stores or
 * prints.
 */
class DroppedFieldTest extends TableSandbox {
  private static final String MARKER = "Zq7marker";
  private static final List<String> SCHEMAS =
      List.of(
          "auto",
          "n INT, _rescued STRING",
          "n INT, client STRING, http STRING, items STRING, _rescued STRING",
          "n INT, client INT, http MAP<STRING, STRING>, items ARRAY<MAP<STRING, STRING>>",
          "n INT, client STRUCT<ip: STRING>, http STRUCT<token: INT, host: STRING>, items"
              + " ARRAY<STRUCT<key: STRING, id: INT>>, users MAP<STRING, STRUCT<password: STRING,"
              + " age: INT>>, _envelope MAP<STRING, STRING>, _rescued STRING",
          "n INT, http STRUCT<token: STRING>, items ARRAY<STRING>, _envelope STRUCT<owner: INT,"
              + " page: INT>, _rescued STRING");

  private final Random random = new Random();

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  /** One or two members with this key in some spelling, and a marked value of some type. */
  private String secret(String key) {
    String spelt =
        pick(
            key,
            key,
            key.toUpperCase(Locale.ROOT),
            StringUtils.capitalize(key),
            "\\u00" + Integer.toHexString(key.charAt(0)) + key.substring(1));
    String member =
        "'"
            + spelt
            + "'"
            + pick(":", " : ")
            + pick("'M'", "'M'", "['M']", "{'ip':'M'}", "{'M':1}", "[{'a':{'M':'M'}}]")
                .replace("M", MARKER);
    return random.nextInt(5) == 0 ? member + "," + secret(key) : member;
  }

  /** An object with such a member, or what a program may log in its place. */
  private String holder(String key, String other) {
    String object =
        "{" + pick(secret(key) + "," + other, other + "," + secret(key), secret(key)) + "}";
    String quoted = "'" + object.replace("\\", "\\\\").replace("'", "\\'") + "'";
    return pick(object, object, object, "[" + object + ",1]", quoted);
  }

  private String record(int number) {
    List<String> members =
        new ArrayList<>(
            List.of(
                secret("client"),
                "'" + pick("http", "http", "HTTP") + "':" + holder("token", "'host':'a'"),
                "'http':" + holder("token", "'host':[]"),
                secret("http.token"),
                "'items':[" + holder("key", "'id':1") + "," + holder("key", "'id':'x'") + "]",
                "'users':{'ann':" + holder("password", "'age':" + pick("1", "'x'")) + "}",
                "'_envelope':{'page':1}"));
    Collections.shuffle(members, random);
    return "{'n':"
        + pick("" + number, "" + number, "" + number, "'x'")
        + ","
        + String.join(",", members.subList(0, 1 + random.nextInt(5)))
        + "}";
  }

  private String line(int number, boolean isWrapped) {
    // Under auto, the first spelling gets the column.
    String record = number == 0 ? "{'n':1,'client':'" + MARKER + "'}" : record(number);
    String whole =
        isWrapped ? "{" + secret("owner") + ",'page':1,'events':[" + record + "]}" : record;
    return switch (number < 10 ? -1 : random.nextInt(12)) {
      case 0 -> whole.substring(0, 1 + random.nextInt(whole.length() - 1));
      case 1 -> isWrapped ? whole : whole.substring(1 + random.nextInt(whole.length() - 1));
      default -> whole;
    };
  }

  static LongStream seeds() {
    long first = Long.getLong("logsieve.first-seed", 0);
    return LongStream.range(first, first + Long.getLong("logsieve.seeds", 12));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void isStoredNowhere(long seed) throws Exception {
    random.setSeed(seed);
    String schema = SCHEMAS.get((int) (seed % SCHEMAS.size()));
    boolean isWrapped = seed / SCHEMAS.size() % 2 == 1;
    writeJson(
        "in/a.log",
        IntStream.range(0, 150).mapToObj(number -> line(number, isWrapped)).toArray(String[]::new));
    List<String> usual =
        List.of(
            lake.with(
                "--input=~/in",
                "--schema=" + schema,
                "--records=" + (isWrapped ? ".events[]" : "lines"),
                "--strategy=" + pick("rdd", "dataframe", "dataset", "sql"),
                "--set=ingest.params.salt=" + MARKER,
                "--drop=client, http.token, items.key, _envelope.owner, users."
                    + (schema.contains("users") ? "" : "ann.")
                    + "password",
                "--column=visitor=sha2(concat(:salt, string(client)), 256)",
                "--require=loud=n % 9 > 0 OR int(concat(:salt, string(client))) > 0"));
    SparkContext context = ENGINE.context().sc();
    EventLoggingListener events =
        new EventLoggingListener(
            "test", Option.empty(), folder.toUri(), new SparkConf(), context.hadoopConfiguration());
    events.start();
    context.listenerBus().addToEventLogQueue(events);

    String table = "--table=" + Lake.TABLE;
    List<Ran> runs =
        List.of(
            job("ingest", usual, ANY, "--output=~/out", "--format=" + pick("jsonl", "parquet")),
            job("ingest", usual, "--output=~/out", "--overwrite"),
            job("ingest", usual, table, "--incremental"),
            job("ingest", usual, table, "--incremental", ANY),
            job(
                "ingest",
                usual,
                table,
                "--incremental",
                ANY,
                "--reload=~/in",
                "--check=none=count(*) = 0"),
            job("ingest", usual, ANY, "--output=~/dry", "--dry-run"));
    assertThat(runs).extracting(Ran::status).as("%s", runs).containsExactly(0, 3, 5, 0, 3, 0);
    context.listenerBus().waitUntilEmpty();
    context.listenerBus().removeListener(events);
    events.stop();

    assertThat(runs.toString()).doesNotContainIgnoringCase(MARKER);
    assertThat(lake.sql("SELECT to_json(struct(*)) FROM " + Lake.TABLE))
        .hasSizeGreaterThan(5)
        .noneMatch(row -> row.contains(MARKER));
    assertThat(
            lake.sql("SELECT to_json(readable_metrics) FROM " + Lake.TABLE + ".all_files")
                .toString())
        .doesNotContain(MARKER);
    FileUtils.deleteDirectory(folder.resolve("in").toFile());
    for (Path file : files("", "")) {
      assertThat(content(file)).as("%s", file).doesNotContain(MARKER);
    }
  }

  private static String content(Path file) throws Exception {
    if (file.toString().endsWith(".parquet")) {
      return duckDb(
              "SELECT found::VARCHAR FROM read_parquet('"
                  + file
                  + "') found UNION ALL SELECT found::VARCHAR FROM parquet_metadata('"
                  + file
                  + "') found")
          .toString();
    }
    try (InputStream bytes = Files.newInputStream(file)) {
      return new String(
          (file.toString().endsWith(".gz") ? new GZIPInputStream(bytes) : bytes).readAllBytes(),
          UTF_8);
    }
  }
}
