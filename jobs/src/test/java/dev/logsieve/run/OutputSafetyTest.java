package dev.logsieve.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutputSafetyTest extends Sandbox {
  @BeforeEach
  void writeInputs() throws IOException {
    write("logs/in/a.jsonl", pages(1, 2));
    write("list", listOf(1));
  }

  private Ran plain(String... more) {
    return job("intersect", List.of("--input=~/logs/in", "--list=~/list", "--output=~/out"), more);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"logs/in", "logs", "logs/in/new", "link/new", "link/../in", "list", "elsewhere"})
  void refusesAnOutputThatOverlapsAnInput(String output) throws IOException {
    Files.createSymbolicLink(folder.resolve("link"), folder.resolve("logs/in"));
    write("elsewhere/b.jsonl", pages(3));
    Files.createSymbolicLink(
        folder.resolve("logs/in/b.jsonl"), folder.resolve("elsewhere/b.jsonl"));
    List<Path> before = files("", "");
    plain("--overwrite", "--output=~/" + output).failed(2, "overlaps");
    assertThat(files("", "")).isEqualTo(before);
  }

  @Test
  void refusesAnOutputThatAGlobWouldReadNextTime() {
    plain("--input=~/logs/*", "--output=~/logs/hits").failed(2, "overlaps");
    plain("--input=~/logs/*/*", "--output=~/logs/hits").failed(2, "overlaps");
    plain("--input=~/logs/*/a.*", "--output=~/logs/hits").succeeded();
  }

  @Test
  void refusesAFileSystemThatCannotSwapAFolder() {
    plain("--output=s3a://bucket/out").failed(2, "only HDFS and the local file system");
  }

  @Test
  void aRerunReplacesItsOwnOutputAndNoOther() throws IOException {
    Files.createDirectory(folder.resolve("out"));
    plain().succeeded();
    plain("--strategy=rdd", "--max-rejected=5", "--input=~/logs/./in/", "--key= url").succeeded();
    plain("--match=host").failed(2, "intersect.match", "--overwrite");
    plain("--date=2026-01-01").failed(2, "date", "--overwrite");
    assertKeys(1);
    plain("--match=host", "--overwrite").succeeded();
    assertKeys(1, 2);
  }

  @Test
  void neverDeletesWhatItDidNotWrite() throws IOException {
    plain().succeeded();
    write("out/.keep", "mine");
    Files.setPosixFilePermissions(
        folder.resolve("out"), PosixFilePermissions.fromString("rwx------"));
    plain().succeeded();
    assertThat(folder.resolve("out/.keep")).hasContent("mine");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("out"))))
        .isEqualTo("rwx------");

    write("out/_rejected/notes.txt", "mine");
    plain("--overwrite").failed(2, "_rejected/notes.txt");
    write("other/_run.json", "{}");
    plain("--overwrite", "--output=~/other").failed(2, "not logsieve's");
    run("generate", "access", "--size=1k", "--output=~/logs").failed(2, "in/a.jsonl");
  }

  @Test
  void aDryRunShowsThePlanAndWritesNothing() throws IOException {
    List<Path> before = files("", "");
    String secret = "--set=spark.hadoop.fs.s3a.secret.key=s3same";
    assertThat(plain("--dry-run", "--strategy=rdd", secret).succeeded().out())
        .contains(
            "intersect.emit = keys", "a.jsonl", "1 split in 1 task", "tab-separated", "ShuffledRDD")
        .doesNotContain("s3same");
    assertThat(files("", "")).isEqualTo(before);
    plain(secret).succeeded();
    assertThat(read("out/_run.json").toString()).contains("secret.key").doesNotContain("s3same");
  }

  @Test
  void aRerunNeedsOverwriteOnceAFileThatWasReadIsGone() throws IOException {
    String[] ingest = {
      "ingest", "--input=~/inbox", "--schema=n INT", "--output=~/out", "--format=jsonl"
    };
    writeJson("inbox/first.log", "{'n':1}", "{'n':2}");
    assertThat(run(ingest).succeeded().out()).doesNotContain("replaced");
    writeJson("inbox/second.log", "{'n':3}");
    assertThat(run(ingest).succeeded().out()).contains("It replaced 2 rows.");
    Files.move(folder.resolve("inbox/first.log"), folder.resolve("inbox/third.log"));
    run(ingest).failed(2, "no longer has", "inbox/first.log", "--overwrite", "3 rows");
    assertThat(run(ArrayUtils.add(ingest, "--overwrite")).succeeded().out())
        .contains("It replaced 3 rows.");
  }

  @Test
  void aRerunOnLessInputNeedsOverwrite() throws IOException {
    String[] ingest = {
      "ingest", "--input=~/inbox", "--schema=n INT", "--output=~/day", "--format=jsonl"
    };
    writeJson("inbox/a", "{'n':1}", "{'n':2}");
    writeJson("inbox/b", "{'n':3}");
    run(ingest).succeeded();
    write("inbox/a", "");
    writeJson("inbox/b", "{'n':3}", "{'n':4}", "{'n':5}", "{'n':6}");
    run(ingest).failed(2, "inbox/a became 16 B smaller", "--overwrite");
    writeJson("inbox/a.1", "{'n':1}", "{'n':2}");
    run(ingest).succeeded();
    assertThat(lines("day")).hasSize(6);
  }
}
