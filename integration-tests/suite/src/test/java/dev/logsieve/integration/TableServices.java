package dev.logsieve.integration;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Starts the servers that a table may need, on loopback, and runs the launcher against them. */
abstract class TableServices {
  static final String CATALOG = "--set=spark.sql.catalog.lake";
  static final String KEY = "made-up";
  static final String SECRET = "made-up-secret";

  @TempDir Path folder;
  Shell server;
  String classPath = "";

  @AfterEach
  void stopServer() throws InterruptedException {
    if (server != null) {
      server.kill();
    }
  }

  void serve(String module, int port, Object... mainAndArguments) throws Exception {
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

  Shell.Ended logsieve(List<String> settings, String... arguments) throws Exception {
    return start(settings, arguments).end();
  }

  Shell start(List<String> settings, String... arguments) throws Exception {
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
            .toList());
  }

  /** Returns the settings of a catalog whose warehouse is on S3. */
  List<String> serveS3(String scheme) throws Exception {
    int port = Shell.freePort();
    String endpoint = "http://127.0.0.1:" + port;
    Files.createDirectories(folder.resolve("s3/bucket/logs"));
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

    return settings;
  }
}
