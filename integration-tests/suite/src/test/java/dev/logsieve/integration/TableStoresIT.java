package dev.logsieve.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.PATH;

import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The launcher on S3 and on catalog services, all on loopback. Iceberg's Spark reader reads back.
 */
@Tag("tables")
class TableStoresIT extends TableServices {
  /**
   * A first load, a failure, and a rerun with a wider schema. {@code input} is how logsieve is told
   * of {@code log}.
   */
  private void loadAndReadBack(Path log, String input, List<String> settings) throws Exception {
    String[] ingest = {
      "ingest",
      "--input=" + input,
      "--table=lake.web.visits",
      "--date=2026-12-01",
      "--max-rejected=40%",
      "--check=some=count(n) > 0",
      "--overwrite"
    };
    write(log, "{\"n\":1}\n{\"n\":2}\noops\n");
    logsieve(settings, ArrayUtils.add(ingest, "--schema=n INT")).succeeded();
    write(log, "{\"n\":3}\noops\n");
    assertThat(logsieve(settings, ArrayUtils.add(ingest, "--schema=n INT")).status()).isEqualTo(3);
    assertThat(stored("part-")).hasSize(1);
    assertThat(stored("failed.json")).hasSize(1);
    write(log, "{\"n\":4,\"s\":{\"a\":[\"x\"]}}\n");
    logsieve(settings, ArrayUtils.add(ingest, "--schema=n BIGINT, s STRUCT<a: ARRAY<STRING>>"))
        .succeeded();

    logsieve(
            settings,
            "query",
            "--input=" + input,
            "--schema=n INT",
            "--sql=SELECT * FROM lake.web.visits",
            "--format=jsonl",
            "--output=" + folder.resolve("read"))
        .succeeded();
    assertThat(Published.at(new Storage(new Configuration()), folder + "/read").rows())
        .containsExactly("{\"n\":4,\"load_date\":\"2026-12-01\",\"s\":{\"a\":[\"x\"]}}");
    assertThat(stored("input-")).singleElement(PATH).content().contains("oops");
    assertThat(stored("_run.json"))
        .hasSize(3)
        .allSatisfy(record -> assertThat(record).content().doesNotContain(SECRET));
  }

  /** S3Proxy takes an object's ETag from this attribute, and Hadoop reads none that has no ETag. */
  private static void write(Path log, String text) throws IOException {
    Files.setAttribute(
        Files.writeString(log, text), "user:user.content-md5", DigestUtils.md5(text));
  }

  private List<Path> stored(String prefix) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(file -> file.getFileName().toString().startsWith(prefix)).toList();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"s3", "s3a"})
  void theInputAndTheTableMayBeOnS3(String scheme) throws Exception {
    List<String> settings = serveS3(scheme);
    Path log = folder.resolve("s3/bucket/logs/web.jsonl");
    loadAndReadBack(log, "s3a://bucket/logs", settings);
    loadIncrementally(log, settings);
  }

  /** The log already has the number 4. */
  private void loadIncrementally(Path log, List<String> settings) throws Exception {
    String[] ingest = {
      "ingest",
      "--input=s3a://bucket/logs",
      "--schema=n INT",
      "--table=lake.web.landed",
      "--incremental"
    };
    logsieve(settings, ingest).succeeded();
    write(log.resolveSibling("again.jsonl"), Files.readString(log));
    write(log, Files.readString(log) + "{\"n\":5}\n");
    assertThat(logsieve(settings, ingest).said()).contains("1 continued, 1 repeated");
    assertThat(logsieve(settings, ingest).said()).contains("nothing new", "2 unchanged");
    assertThat(
            logsieve(
                    settings,
                    "query",
                    "--sql=SELECT n FROM lake.web.landed ORDER BY n",
                    "--format=csv")
                .said())
        .contains("n\n4\n5\n");

    Files.delete(log.resolveSibling("again.jsonl"));
    write(log, "{\"n\":5}\n{\"n\":6}\n");
    assertThat(logsieve(settings, ingest).status()).isEqualTo(5);
    logsieve(settings, ArrayUtils.add(ingest, "--reload=s3a://bucket/logs/web.jsonl")).succeeded();
    assertThat(
            logsieve(
                    settings,
                    "query",
                    "--sql=SELECT n FROM lake.web.landed ORDER BY n",
                    "--format=csv")
                .said())
        .contains("n\n5\n6\n");
  }

  @ParameterizedTest
  @CsvSource({"hive, thrift", "rest, http"})
  void theCatalogMayBeAService(String type, String scheme) throws Exception {
    int hive = Shell.freePort();
    int rest = Shell.freePort();
    serve("catalogs", hive, "dev.logsieve.catalogs.Catalogs", folder, hive, rest);
    List<String> settings =
        List.of(
            CATALOG + ".type=" + type,
            CATALOG + ".uri=" + scheme + "://127.0.0.1:" + (type.equals("hive") ? hive : rest));
    Path log = folder.resolve("web.jsonl");

    loadAndReadBack(log, log.toString(), settings);
    Shell.Ended misspelt =
        logsieve(
            settings,
            "ingest",
            "--input=" + log,
            "--schema=n INT",
            "--table=lake.wbe.visits",
            "--date=2026-12-01");
    assertThat(misspelt.status()).as(misspelt.said()).isEqualTo(2);

    server.kill();
    Shell.Ended down =
        logsieve(
            settings,
            "ingest",
            "--input=" + log,
            "--schema=n INT",
            "--table=lake.web.visits",
            "--date=2026-12-01");
    assertThat(down.said()).contains("Cannot reach lake.web.visits");
    assertThat(down.status()).isEqualTo(1);
  }
}
