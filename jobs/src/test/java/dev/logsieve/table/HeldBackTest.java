package dev.logsieve.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdCompressCtx;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One bad file costs the others nothing, and is loaded whole once it is repaired. */
class HeldBackTest extends IncrementalSandbox {
  /** The fault shows only at the end, when many of its rows are written. */
  private static byte[] withWrongChecksum(String text) throws IOException {
    byte[] bytes = gzip(text);
    bytes[bytes.length - 6] ^= 1;
    return bytes;
  }

  @ParameterizedTest
  @ValueSource(strings = {"n INT", "auto"})
  void everyKindOfBadFileIsNamedUntilItIsRepaired(String schema) throws Exception {
    append("a", records(1, 1));
    write("landing/b.gz", withWrongChecksum(records(5, 9000)));
    append("c", records(3, 3) + "oops\n");
    write("landing/d", new byte[] {0, 1, 2, 3, '\n'});
    write("landing/e.gz", withWrongChecksum(records(4, 4)));
    append("f", records(2, 2));
    for (int run = 0; run < 2; run++) {
      load("--schema=" + schema)
          .failed(
              5,
              "Held back 4 files",
              "b.gz is cut short or corrupt",
              "c has 1 rejected line",
              "d looks like a binary file",
              "e.gz");
      assertLoaded(2);
    }
    assertThat(lake.table().snapshots()).hasSize(1);
    assertThat(files("lake/web/visits/data", "part-"))
        .hasSize(lake.filesFor(Expressions.alwaysTrue()));
    write("landing/b.gz", gzip(records(5, 9000)));
    write("landing/e.gz", gzip(records(4, 4)));
    Files.delete(landed("d"));
    load("--schema=" + schema, "--max-rejected=1").succeeded();
    assertLoaded(9000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"3", "50%"})
  void theFilesWithTheMostRejectsGoFirst(String limit) throws Exception {
    append("a", records(5, 5) + "x\n".repeat(9));
    append("b", records(1, 2) + "x\n");
    append("c", records(3, 4) + "x\n".repeat(2));
    load("--max-rejected=" + limit).failed(5, "Held back 1 file", "a has 9 rejected lines");
    assertLoaded(4);
  }

  @Test
  void aLiveLogIsHeldBackFromWhereItWasLoaded() throws Exception {
    append("a", records(1, 2));
    load().succeeded();
    append("a", records(3, 3) + "oops\n" + records(4, 4));
    load().failed(5, "landing/a");
    Files.move(landed("a"), landed("a.1"));
    load().failed(5, "landing/a.1");
    assertLoaded(2);
    load("--max-rejected=1").succeeded();
    assertLoaded(4);
  }

  @Test
  void aCopyOfTheStartOfABadFileIsLoadedOnlyOnce() throws Exception {
    append("long", records(1, 3) + "oops\n");
    append("short", records(1, 2));
    load().failed(5, "long");
    load("--max-rejected=1").succeeded();
    assertLoaded(3);
  }

  @Test
  void eachTableOfARunHoldsBackOnlyWhatItCannotTake() throws Exception {
    append("a", records(1, 1));
    append("b", json("{'n':'many'}\n"));
    write("landing/c.gz", withWrongChecksum(records(2, 9000)));
    job(
            "run",
            List.of("--input=~/landing", "--incremental"),
            lake.with(
                "--set=input.schema=n INT",
                "--set=ingest.table=" + Lake.TABLE,
                "--set=aggregate.table=lake.web.counts"))
        .failed(5, "Held back 3 files");
    assertLoaded(1);
    assertThat(lake.sql("SELECT sum(count) FROM lake.web.counts")).containsExactly("2");
  }

  @Test
  void aRunByDateNamesAllItsBadFilesAndPublishesNothing() throws Exception {
    write("in/a.gz", withWrongChecksum(records(1, 9000)));
    write("in/b", records(1, 1));
    write("in/c.gz", withWrongChecksum(records(1, 1)));
    write("in/d", new byte[] {0, 1, 2, 3, '\n'});
    typed("ingest", "n INT", "--max-rejected=9").failed(3, "a.gz", "c.gz", "d looks like");
    assertThat(folder.resolve("out")).doesNotExist();
  }

  @Test
  void anEmptyCompressedMemberOfAWholeArchiveDoesNotWait() throws Exception {
    write("empty.gz", "");
    append("a", records(1, 1));
    assertThat(
            new ProcessBuilder("tar", "-cf", "landing/day.tar", "empty.gz")
                .directory(folder.toFile())
                .start()
                .waitFor())
        .isZero();
    load().failed(5, "day.tar!/empty.gz");
    assertLoaded(1);
  }

  @Test
  void aZstdFileWithAWrongChecksumIsNotTakenForACutOne() throws Exception {
    byte[] bytes;
    try (ZstdCompressCtx zstd = new ZstdCompressCtx()) {
      bytes = zstd.setChecksum(true).compress(records(1, 300).getBytes(UTF_8));
    }
    write("landing/a.zst", Arrays.copyOf(bytes, 20));
    assertThat(load().succeeded().out()).contains("1 waiting");
    bytes[bytes.length - 1] ^= 1;
    write("landing/a.zst", bytes);
    load().failed(5, "a.zst");
  }

  @Test
  void aRotatedLogThatWasHeldBackIsNotTakenForAnEditedOne() throws Exception {
    append("log", records(0, 3));
    load().succeeded();
    Files.move(landed("log"), landed("log.1"));
    append("log", records(0, 0) + records(4, 7) + "oops\n");
    load().failed(5, "rejected line");
    load("--max-rejected=1").succeeded();
    assertThat(numbers()).containsExactly(0, 0, 1, 2, 3, 4, 5, 6, 7);
  }

  @Test
  void aFileThatIsHeldBackChoosesNoType() throws Exception {
    append("good", records(1, 1));
    append("bad", json("{'n':'x','other':1}\n{\n"));
    load("--schema=auto").failed(5, "bad");
    assertThat(lake.table().schema().findField("other")).isNull();
    assertThat(lake.rows("typeof(n)")).containsExactly("bigint");
  }

  @Test
  void aCheckOnNoRowsHidesNoCauseAndDividesByNothing() throws Exception {
    append("a", records(1, 1));
    load().succeeded();
    load("--check=share=count_if(n < 0) / count(*) < 0.1").succeeded();
    append("b", "oops\n");
    load("--check=some=count(*) > 0").failed(3, "some", "b has 1 rejected line");
  }

  @Test
  void anEditIsNoticedWhateverBecomesOfSimilarFiles() throws Exception {
    append("a", records(0, 20));
    append("b", records(0, 0) + records(21, 27));
    load().succeeded();
    append("b", records(28, 28));
    append("a.bak", records(0, 20));
    load().succeeded();
    write("landing/a", records(0, 0) + records(2, 20));
    load().failed(5, "edited in place");
    assertThat(numbers()).hasSize(30);
  }

  @Test
  void aTruncationIsRememberedThoughACheckFailsOnNoRows() throws Exception {
    String check = "--check=some=count(*) > 0";
    append("a", records(0, 3));
    load(check).succeeded();
    write("landing/a", "");
    load(check).failed(3, "some");
    append("a", records(0, 0) + records(4, 4));
    load(check).succeeded();
    assertThat(numbers()).containsExactly(0, 0, 1, 2, 3, 4);
  }

  @Test
  void aFileThatAQueryCanReadIsSampled() throws Exception {
    append("a", json("{'v':1}\n"));
    write("landing/b", json("{'v':2.5,'m':'café'}\n").getBytes(StandardCharsets.ISO_8859_1));
    job(
            "query",
            List.of("--input=~/landing", "--schema=auto", "--table=" + Lake.TABLE, "--incremental"),
            lake.with("--sql=SELECT v FROM logs"))
        .succeeded();
    assertThat(lake.rows("v")).containsExactly("1.0", "2.5");
  }
}
