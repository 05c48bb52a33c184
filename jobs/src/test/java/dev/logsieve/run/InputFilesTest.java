package dev.logsieve.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.EveryStrategy;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InputFilesTest extends EveryStrategy {
  @BeforeEach
  void writeList() throws IOException {
    write("list", listOf(IntStream.range(0, 20).boxed().toArray()));
  }

  @Test
  void readsFoldersWithOddNamesAndSkipsUnfinishedFiles() throws IOException {
    List<String> names = List.of("a b,c", "x[1].json", "10:30/11:45.log", "日志/100%25.jsonl", "{a}");
    for (int index = 0; index < names.size(); index++) {
      write("in/" + names.get(index), pages(index));
    }
    write("in/two.GZ", ArrayUtils.addAll(gzip(pages(5)), gzip("\ufeff" + pages(6).strip())));
    write("in/blank", " \t\r\n");
    for (String skipped : List.of(".swap", "_tmp/a", "a._COPYING_", "_SUCCESS")) {
      write("in/" + skipped, pages(19));
    }
    Files.createSymbolicLink(folder.resolve("in/loop"), folder.resolve("in"));
    assertThat(intersect("--output=~/o:u[t] 1").succeeded().out())
        .contains(".swap", "_tmp", "a._COPYING_")
        .doesNotContain("_SUCCESS");
    assertThat(lines("o:u[t] 1")).hasSize(7);
    assertThat(counts("o:u[t] 1")).containsExactly(8, 7, 0, 1);
  }

  @Test
  void takesANameLiterallyBeforeAsAGlobAndEachFileOnce() throws IOException {
    List<String> names =
        List.of("d[1]", "d1", "_named", "logs/a:1.log", "logs/b.log", "logs/_c.log");
    for (int index = 0; index < names.size(); index++) {
      write(names.get(index), pages(index));
    }
    intersect(
            "--input=~/d[1]",
            "~/_named",
            "--input=~/lo*/*.{log,txt}",
            "--input=file:~/logs/../logs/b.log")
        .succeeded();
    assertKeys(0, 2, 3, 4);
    assertThat(counts("out")).containsExactly(4, 4, 0, 0);
  }

  @Test
  void aTruncatedFileFailsTheRunAndLeavesTheLastResult() throws IOException {
    write("in/a", pages(1));
    intersect().succeeded();
    byte[] packed = gzip(pages(2).repeat(1000));
    write("in/b.gz", Arrays.copyOf(packed, packed.length - 3));
    intersect(ANY).failed(3, "b.gz is cut short");
    assertKeys(1);
  }

  @Test
  void readsALineOfManyMegabytes() throws IOException {
    write(
        "in",
        pages(1)
            + json("{'text':'" + "x".repeat(21_000_000) + "','url':'" + url(2) + "'}\n")
            + pages(3));
    intersect().succeeded();
    assertKeys(1, 2, 3);
  }

  @Test
  void stopsEarlyOnceTheRunMustFail() throws IOException {
    write("in", "oops\n".repeat(300_000));
    Ran ran = intersect();
    ran.failed(3, "in:1", "in:5");
    assertThat(ran.err()).doesNotContain("300,000");
  }

  @ParameterizedTest
  @ValueSource(strings = {"input.max-line=1MiB", "input.max-line=1KiB", "input.split-size=1k"})
  void aShareOfRejectsAlsoLimitsTheirBytes(String setting) throws IOException {
    String good = json("{'n':1}\n").repeat(200);
    write("in", good + "x".repeat(25_000) + "\n");
    typed("ingest", "n INT", "--max-rejected=1%", "--set=" + setting)
        .failed(3, "Too many bytes", "24.4 KiB of 26.0 KiB, in 1 line");
    typed("ingest", "n INT", "--max-rejected=1", "--set=" + setting).succeeded();
    write("in", good + "x".repeat(170));
    typed("ingest", "n INT", "--max-rejected=1%", "--set=" + setting).succeeded();
  }
}
