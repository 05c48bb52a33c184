package dev.logsieve.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.PATH;

import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The launcher on S3 and on catalog services, all on loopback. Iceberg's Spark reader reads back.
 */
@Tag("tables")
class TableStoresIT {
  private static final String CATALOG = "--set=spark.sql.catalog.lake";
  private static final String KEY = "made-up";
  private static final String SECRET = "made-up-secret";

  @TempDir private Path folder;
  private Shell server;
  private String classPath = "";

  @AfterEach
  void stopServer() throws InterruptedException {
    server.kill();
  }

  private void serve(String module, int port, Object... mainAndArguments) throws Exception {
    Path target = Shell.ROOT.resolve("integration-tests/" + module + "/target");
    server =
        Shell.start(
            Map.of(),
            List.of(
                ArrayUtils.insert(
                    0,
                    mainAndArguments,
                    Shell.JAVA,
                    "-cp",
                    target + "/classes:" + target + "/jars/*")));
    server.awaitPort(port);
  }

  private Shell.Ended logsieve(List<String> settings, String... arguments) throws Exception {
    return Shell.start(
            Map.of(
                "LOGSIEVE_NO_ARCHIVE",
                "1",
                "LOGSIEVE_CLASSPATH",
                classPath,
                "AWS_EC2_METADATA_DISABLED",
                "true"),
            Stream.of(
                    List.of(Release.HOME.resolve("bin/logsieve").toString()),
                    List.of(arguments),
                    settings,
                    List.of(CATALOG + "=org.apache.iceberg.spark.SparkCatalog"))
                .flatMap(List::stream)
                .toList())
        .end();
  }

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
    int port = Shell.freePort();
    String endpoint = "http://127.0.0.1:" + port;
    Path log = Files.createDirectories(folder.resolve("s3/bucket/logs")).resolve("web.jsonl");
    Path properties =
        Files.write(
            folder.resolve("s3proxy.properties"),
            List.of(
                "s3proxy.endpoint=" + endpoint,
                "s3proxy.metrics.enabled=false",
                "s3proxy.authorization=aws-v2-or-v4",
                "s3proxy.identity=" + KEY,
                "s3proxy.credential=" + SECRET,
                "s3proxy.ignore-unknown-headers=true",
                "jclouds.provider=filesystem-nio2",
                "jclouds.filesystem.basedir=" + folder.resolve("s3")));
    serve("s3proxy", port, "org.gaul.s3proxy.Main", "--properties", properties);
    classPath = Shell.ROOT + "/integration-tests/aws/target/jars/*";
    List<String> settings =
        new ArrayList<>(
            List.of(
                CATALOG + ".type=jdbc",
                CATALOG + ".uri=jdbc:sqlite:" + folder + "/lake.db",
                CATALOG + ".warehouse=" + scheme + "://bucket/lake"));
    Stream.of(
            "endpoint=" + endpoint,
            "endpoint.region=us-east-1",
            "path.style.access=true",
            "access.key=" + KEY,
            "secret.key=" + SECRET,
            "aws.credentials.provider=org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
            "change.detection.version.required=false")
        .forEach(setting -> settings.add("--set=spark.hadoop.fs.s3a." + setting));
    if (scheme.equals("s3")) {
      Stream.of(
              "io-impl=org.apache.iceberg.aws.s3.S3FileIO",
              "client.region=us-east-1",
              "s3.endpoint=" + endpoint,
              "s3.path-style-access=true",
              "s3.access-key-id=" + KEY,
              "s3.secret-access-key=" + SECRET)
          .forEach(setting -> settings.add(CATALOG + "." + setting));
    }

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
