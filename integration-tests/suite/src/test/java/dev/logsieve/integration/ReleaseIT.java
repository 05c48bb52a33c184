package dev.logsieve.integration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReleaseIT {
  @Test
  void theJarHasAMainClassAndNothingThatCouldClash() throws IOException {
    try (JarFile jar = new JarFile(Release.HOME.resolve("logsieve.jar").toFile())) {
      assertThat(jar.getManifest().getMainAttributes().getValue("Main-Class"))
          .isEqualTo("dev.logsieve.cli.Main");
      assertThat(jar.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class")))
          // Native code knows these classes by name, so they cannot be relocated.
          .filteredOn(name -> !name.startsWith("com/fulcrumgenomics/jlibdeflate/"))
          .allMatch(name -> name.startsWith("dev/logsieve/"))
          .noneMatch(name -> name.contains("benchmarks"));
    }
  }

  @Test
  void theLauncherWorksThroughALinkInAnyLocaleAndLeavesNoClutter(@TempDir Path folder)
      throws Exception {
    Files.createSymbolicLink(folder.resolve("sieve"), Release.HOME.resolve("bin/logsieve"));
    Files.writeString(folder.resolve("list"), "a.test\n");
    String script =
        "cd \"$1\" && name=$(printf '\\346\\227\\245') && echo '{\"url\":\"a.test\"}' > $name"
            + " && ./sieve intersect --input $name --list list --output out && rm $name";
    Shell.start(
            Map.of("LC_ALL", "C", "LOGSIEVE_NO_ARCHIVE", "1"),
            List.of("sh", "-c", script, "sh", folder))
        .end()
        .succeeded();
    assertThat(Published.at(new Storage(new Configuration()), folder + "/out").rows())
        .containsExactly("a.test");
    assertThat(folder.toFile().list())
        .containsExactlyInAnyOrder("sieve", "list", "out", ".logsieve");
  }

  @Test
  void embeddedSparkReadsAndWritesThroughViewfs() throws Exception {
    Day.upload(Cluster.STORAGE, "/mounted", Day.DATE);
    String mount =
        "--set=spark.hadoop.fs.viewfs.mounttable.view.link./data=" + Cluster.HDFS + "/mounted";
    Path config = Day.config("viewfs://view/data", "viewfs://view/data");
    Release.logsieve("aggregate", "--config", config, "--date", Day.DATE, mount).end().succeeded();
    Day.assertAsLocal(Cluster.STORAGE, "/mounted", List.of("aggregate"));
    Shell.Ended inside =
        Release.logsieve(
                "aggregate",
                "--config",
                config,
                "--date",
                Day.DATE,
                mount,
                "--output",
                Cluster.HDFS + "/mounted/logs")
            .end();
    assertThat(inside.said()).contains("overlaps the input");
  }

  @Test
  void submitReadsAProfileInEachSpellingOfAPropertiesFile(@TempDir Path spark) throws Exception {
    Path echo = Files.createDirectory(spark.resolve("bin")).resolve("spark-submit");
    Files.writeString(echo, "#!/bin/sh\nprintf '[%s]' \"$@\"\n");
    assertThat(echo.toFile().setExecutable(true)).isTrue();
    Path profile =
        Files.writeString(
            spark.resolve("own.properties"),
            "\uFEFFspark.a=x=\r\n# no \\\n spark.b : 1 \nspark.c = -Da \\\r\n   -Db\nspark.d  a b");
    Shell.Ended ended =
        Shell.start(
                Map.of("SPARK_HOME", spark.toString()),
                List.of(
                    Release.HOME.resolve("deploy/submit"),
                    "--profile",
                    profile,
                    "--load-spark-defaults",
                    "--deploy-mode=client",
                    "run"))
            .end();
    assertThat(ended.succeeded().said())
        .startsWith(
            "[--conf][spark.a=x=][--conf][spark.b=1][--conf][spark.c=-Da -Db][--conf][spark.d=a"
                + " b][--load-spark-defaults]")
        .containsPattern(
            "\\[spark.yarn.submit.waitAppCompletion=true]\\[[^]]*logsieve.jar]\\[run]$");
  }
}
