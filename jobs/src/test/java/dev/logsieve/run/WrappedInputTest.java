package dev.logsieve.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.EveryStrategy;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;

/** Archives, codecs with no ending and glued records, none of which needs a setting. */
class WrappedInputTest extends EveryStrategy {
  private static byte[] zip(String... namesAndTexts) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(packed)) {
      for (int index = 0; index < namesAndTexts.length; index += 2) {
        zip.putNextEntry(new ZipEntry(namesAndTexts[index]));
        zip.write(namesAndTexts[index + 1].getBytes(UTF_8));
      }
    }
    return packed.toByteArray();
  }

  @Test
  void eachMemberIsAFileAndEachListHasItsOwnLayout() throws IOException {
    write(
        "in/logs.zip",
        zip("a.log", pages(1).strip(), "b.log", pages(1, 2) + "oops", ".old", pages(3)));
    write("list", zip("a.csv", "rank,url\n1," + url(1), "b.txt", url(2) + "\n" + url(3)));
    assertThat(intersect("--emit=records", "--max-rejected=1").succeeded().out())
        .contains("logs.zip!/.old", "list!/a.csv: comma");
    assertThat(lines("out")).containsExactlyInAnyOrder(pages(1, 1, 2).split("\n"));
    assertThat(rejects("file")).containsExactly(folder + "/in/logs.zip!/b.log");
    assertThat(rejects("offset")).containsExactly(String.valueOf(pages(1, 2).length()));
    assertThat(read("out/_run.json").toString()).contains("logs.zip!/.old");
  }

  @Test
  void aMemberThatIsNotTextFailsTheRun() throws IOException {
    write("in", zip("a.log", pages(1), "b.png", "\1\2\3\4"));
    write("list", listOf(1));
    intersect(ANY).failed(3, "looks like a binary file", "in!/b.png");
  }

  @Test
  void aLargeFileWithNoEndingIsNotCutIntoSplits() throws IOException {
    write("in", gzip(pages(IntStream.range(0, 2000).boxed().toArray())));
    write("list", listOf(7, 1999));
    intersect("--set=input.split-size=100").succeeded();
    assertKeys(7, 1999);
    assertThat(counts("out")).containsExactly(2000, 2000, 0, 0);
  }

  @Test
  void aBadRecordInALineCostsOnlyItself() throws IOException {
    String glued =
        "{'n':1}{'n':oops} {'n':2}{'n':3,'s':'"
            + "x".repeat(99)
            + "'}{'n':4}{'n':5,'s':'cu{'n':6}{'n':7}";
    writeJson("in", glued, "{'n':8}\r{'n':9,'s':'}{'}");
    typed("ingest", "n INT", ANY, "--set=input.max-line=64", "--set=input.split-size=32")
        .succeeded();
    assertRows("{'n':1}", "{'n':2}", "{'n':4}", "{'n':7}", "{'n':8}", "{'n':9}");
    assertThat(rejects("reason")).containsExactly("malformed", "too_long", "malformed");
    assertThat(rejects("raw"))
        .startsWith(json("{'n':oops} "))
        .endsWith(json("{'n':5,'s':'cu{'n':6}"));
  }
}
