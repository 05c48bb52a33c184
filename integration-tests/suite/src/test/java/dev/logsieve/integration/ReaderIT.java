package dev.logsieve.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReaderIT {
  @ParameterizedTest
  @ValueSource(strings = {"spark3", "spark4"})
  void theReadersOwnJarReadsHdfsOnBothSparkLines(String line) throws Exception {
    String file = Cluster.HDFS + "/reader/" + line + "/dt=2026-12-30/in";
    Cluster.STORAGE.write(
        Cluster.STORAGE.resolve(file),
        "{\"n\":1,\"s\":{\"a\":\"x\"}}\n{\"n\":\"many\"}\n".getBytes(UTF_8));
    Path jar =
        Shell.ROOT.resolve(
            "reader/target/logsieve-reader-" + System.getProperty("project.version") + ".jar");
    Shell.Ended ended =
        Shell.start(
                Map.of(),
                List.of(
                    Cluster.sparkHome(line).resolve("bin/spark-submit"),
                    "--master=local[2]",
                    "--conf=spark.ui.enabled=false",
                    "--class",
                    ReaderJob.class.getName(),
                    jar,
                    "/reader/" + line))
            .end()
            .succeeded();
    assertThat(ended.said())
        .contains(
            "said 1|x|2026-12-30|null|" + file,
            "said null|null|2026-12-30|wrong_type|" + file,
            "said [many]")
        .containsPattern("said \\w+\\((127.0.0.1|localhost)\\)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"spark3", "spark4"})
  void workInsideTheScanChangesNoAnswerOnEitherSparkLine(String line, @TempDir Path folder)
      throws Exception {
    Path program = folder.resolve("tests.jar");
    ToolProvider.findFirst("jar")
        .orElseThrow()
        .run(
            System.out,
            System.err,
            "cf",
            program.toString(),
            "-C",
            Shell.ROOT + "/jobs/target/test-classes",
            "dev/logsieve/query");
    Shell.Ended ended =
        Shell.start(
                Map.of(),
                List.of(
                    Cluster.sparkHome(line).resolve("bin/spark-submit"),
                    "--master=local[2]",
                    "--conf=spark.ui.enabled=false",
                    "--jars",
                    Shell.ROOT.resolve("jobs/target/logsieve.jar"),
                    "--class",
                    "dev.logsieve.query.PushdownProgram",
                    program,
                    folder))
            .end()
            .succeeded();
    assertThat(ended.said()).contains("all answers agree");
  }
}
