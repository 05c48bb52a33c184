package dev.logsieve.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.Sandbox;
import java.io.IOException;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class NoSecretIsKeptTest extends Sandbox {
  private static final String[] SETTINGS = {
    "--set=spark.executorEnv.DB_PASS=SECRET",
    "--set=spark.x.header=Authorization: Bearer SECRET",
    "--set=spark.authenticate.secret=SECRET",
    "--set=spark.driver.extraJavaOptions=-Dpw=SECRET",
    "--set=spark.sql.shuffle.partitions=3",
    "--set=spark.kryoserializer.buffer=64k",
    "--set=spark.hadoop.fs.box.impl=" + ContainerFileSystem.class.getName(),
    "--set=spark.hadoop.fs.box.impl.disable.cache=true",
    "--set=spark.hadoop.box.root=~"
  };

  @BeforeEach
  void writeInputs() throws IOException {
    ContainerFileSystem.install(ENGINE.context().hadoopConfiguration(), folder);
    for (String user : List.of("SECRET1", "SECRET2")) {
      writeJson(
          user + "/in",
          "{'url':'https://me:SECRET@a.test/?token=SECRET','https://c.test/?k=SECRET':1}");
    }
    write("list", "https://SECRET@b.test/?SECRET\n");
  }

  private Ran as(String user, String command, String... more) {
    return job(
        command, List.of("--input=box://" + user + "@host/in"), ArrayUtils.addAll(more, SETTINGS));
  }

  private void assertNoSecret(Ran ran, String... stored) throws IOException {
    assertThat(ran.out() + ran.err()).doesNotContain("SECRET");
    for (String name : stored) {
      assertThat(folder.resolve(name)).content(UTF_8).doesNotContain("SECRET");
    }
  }

  @Test
  void inARecordOrASummary() throws IOException {
    assertNoSecret(
        as("SECRET1", "intersect", "--list=~/list", "--output=~/out", "--dry-run").succeeded());
    Ran ran = as("SECRET1", "intersect", "--list=~/list", "--output=~/out").succeeded();
    assertNoSecret(ran, "out/_run.json");
    assertThat(ran.out()).contains("\"https://a.test/\"", "\"https://b.test/\"");
    assertThat(read("out/_run.json").get("settings").toString())
        .contains("shuffle.partitions\":\"3", "buffer\":\"64k", "DB_PASS\":\"***");
    assertNoSecret(
        as("SECRET1", "ingest", "--schema=url STRING", "--output=~/all").succeeded(),
        "all/_run.json");
  }

  @Test
  void inAFailure() throws IOException {
    Ran ran = as("SECRET1", "ingest", "--schema=url INT", "--output=~/out");
    ran.failed(3, "box://***@host/in:1");
    assertNoSecret(ran, ".logsieve/out/failed.json");
    ran = run("ingest", "--set=spark.pw:SECRET", "--set=spark.sql.shuffle.partitions=SECRET");
    ran.failed(2, "is not KEY=VALUE", "spark.sql.shuffle.partitions: Spark does not take");
    assertNoSecret(ran);
  }

  @Test
  void inAReport() throws IOException {
    Ran ran =
        as(
            "SECRET1",
            "compare intersect",
            "--list=~/list",
            "--report=~/report",
            "--runs=1",
            "--arms=sql,other",
            "--set=compare.arms.other.intersect.emit=unmatched-records",
            "--emit=records");
    ran.failed(4, "different results");
    assertNoSecret(ran, "report/compare.json", "report/report.html");
  }

  @Test
  void yetARerunIsToldFromARunOnAnotherPath() {
    as("SECRET1", "intersect", "--list=~/list", "--output=~/out").succeeded();
    as("SECRET1", "intersect", "--list=~/list", "--output=~/out").succeeded();
    as("SECRET2", "intersect", "--list=~/list", "--output=~/out").failed(2, "another input.path");
  }
}
