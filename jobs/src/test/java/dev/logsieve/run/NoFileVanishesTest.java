package dev.logsieve.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every file under an input is read, listed as skipped, or fails the run by name. */
class NoFileVanishesTest extends Sandbox {
  @BeforeEach
  void writeInputs() throws IOException {
    write("in/day/a.jsonl", pages(1));
    write("list", listOf(1, 2));
  }

  @ParameterizedTest
  @ValueSource(strings = {"in", "in/*", "in/*/a.jsonl", "in/mount", "in/mount/*.jsonl"})
  void aLinkToNothingFailsTheRun(String input) throws IOException {
    Files.createSymbolicLink(folder.resolve("in/mount"), folder.resolve("unmounted"));
    intersect("--input=~/" + input).failed(3, "in/mount is a link to nothing");
  }

  @Test
  void unlessItIsHiddenOrOutsideTheGlob() throws IOException {
    Files.createSymbolicLink(folder.resolve("in/.#lock"), Path.of("editor"));
    assertThat(intersect().succeeded().out()).contains("Skipped", ".#lock");
    assertThat(read("out/_run.json").at("/skipped_files/0").asText()).endsWith("in/.#lock");
    Files.createSymbolicLink(folder.resolve("in/loop"), Path.of("loop"));
    intersect("--input=~/in/d*").succeeded();
    assertKeys(1);
    intersect().failed(3, "in/loop is a link to nothing");
  }

  @Test
  void aNameThatIsNotUtf8FailsTheRun() throws Exception {
    Process shell =
        new ProcessBuilder("sh", "-c", "cp day/a.jsonl \"$(printf 'm\\344rz.jsonl')\"")
            .directory(folder.resolve("in").toFile())
            .start();
    assertThat(shell.waitFor()).isZero();
    intersect().failed(3, "rz.jsonl has a name that is not UTF-8");
  }

  @Test
  void pathsThatDifferOnlyInTheUserPartAreTwoFiles() throws IOException {
    write("eu/p", pages(1));
    write("us/p", pages(2));
    ContainerFileSystem.install(ENGINE.context().hadoopConfiguration(), folder);
    intersect(
            "--input=box://eu@host/p",
            "box://us@host/p",
            "box://us@HOST/p",
            "--set=spark.hadoop.fs.box.impl=" + ContainerFileSystem.class.getName(),
            "--set=spark.hadoop.fs.box.impl.disable.cache=true",
            "--set=spark.hadoop.box.root=~")
        .succeeded();
    assertKeys(1, 2);
    assertThat(counts("out")).containsExactly(2, 2, 0, 0);
  }

  @ParameterizedTest
  @CsvSource({"DefaultCodec, .deflate", "SnappyCodec, .snappy", "Lz4Codec, .lz4"})
  void readsWhatItWroteOnAClusterThatCompressesOutput(String codec, String ending)
      throws IOException {
    Configuration cluster = ENGINE.context().hadoopConfiguration();
    String key = "mapreduce.output.fileoutputformat.compress";
    cluster.set(key + ".codec", "org.apache.hadoop.io.compress." + codec);
    cluster.setBoolean(key, true);
    try {
      typed("ingest", "url STRING", "--output=~/packed").succeeded();
    } finally {
      cluster.setBoolean(key, false);
    }
    assertThat(files("packed", "part-")).singleElement().asString().endsWith(ending);
    intersect("--input=~/packed").succeeded();
    assertKeys(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1k", "1m"})
  void aFileThatIsNotTextIsNeverAFewRejects(String splitSize) throws IOException {
    byte[] noise = new byte[5000];
    new Random(1).nextBytes(noise);
    write("in/packed.log", noise);
    intersect(ANY, "--set=input.split-size=" + splitSize)
        .failed(3, "looks like a binary file", "packed.log");

    write("in/packed.log", ArrayUtils.addAll(noise, ("\n" + pages(2)).getBytes(UTF_8)));
    write("in/notes.txt", "PAR1 r\u00e9sum\u00e9 \033[0m\n".getBytes(ISO_8859_1));
    intersect(ANY, "--set=input.split-size=" + splitSize).succeeded();
    assertKeys(1, 2);
  }

  @Test
  void aListIsJudgedByItsContentAndNotItsFirstBytes() throws IOException {
    write("list", "PAR1-gw\t" + url(1));
    intersect().succeeded();
    assertKeys(1);
    write("list", gzip(listOf(1, 2)));
    intersect().succeeded();
    assertKeys(1);
    write("list", "Rar!\1\0\0");
    intersect(ANY).failed(3, "list is not UTF-8 text", "a RAR archive");
  }

  @Test
  void saysSoIfEveryLineIsRejected() throws IOException {
    write("in/day/a.jsonl", "oops\nagain\n");
    intersect(ANY).failed(3, "Every line of the input is rejected (2 lines)", "a.jsonl:1");
  }
}
