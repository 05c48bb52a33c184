package dev.logsieve.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Incremental loads beside gzip files that end too early. */
class CutGzipTest extends IncrementalSandbox {
  private static final String RELOAD = "--reload=~/landing/app.log";

  /** The start of a gzip file, which inflates to exactly so many characters of a text. */
  private static byte[] cut(String text, int length) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(bytes, /* syncFlush= */ true)) {
      out.write(text.substring(0, length).getBytes(UTF_8));
      out.flush();
      return bytes.toByteArray();
    }
  }

  /** 4,100 characters leave a part of the first record before the margin. */
  @ParameterizedTest
  @CsvSource({"0, 0", "4100, 0", "20000, 0", "20000, 4096", "100, 4096"})
  void aReloadByNameIsRefusedUntilTheRotatedLogIsWhole(int length, int zeros) throws IOException {
    append("app.log", records(1, 5000));
    load().succeeded();
    byte[] start = cut(records(1, 5000), length);
    write("landing/app.log.1.gz", Arrays.copyOf(start, start.length + zeros));
    write("landing/app.log", records(5001, 5020));
    load(RELOAD).failed(2, "app.log.1.gz is not whole");
    write("landing/app.log.1.gz", gzip(records(1, 5000)));
    load(RELOAD).succeeded();
    assertLoaded(5020);
  }

  @Test
  void aBadFileOfAnotherNameStopsNoReload() throws IOException {
    append("app.log", records(100, 200));
    load().succeeded();
    write("landing/other.gz", Arrays.copyOf(cut(records(1, 50), 100), 4096));
    write("landing/app.log", records(1, 20));
    load(RELOAD).failed(5, "other.gz");
    assertLoaded(20);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 5, 2000})
  void aReloadByNameIsRefusedBesideTheStartOfAPlainCopy(int lines) throws IOException {
    append("app.log", records(1, 5000));
    load().succeeded();
    write("landing/app.log.1", records(1, lines));
    write("landing/app.log", records(5001, 5020));
    load(RELOAD).failed(2, "app.log.1 is not whole");
    if (lines == 0) {
      load(RELOAD + "*").failed(2, "app.log.1 is not whole");
    }
  }

  @Test
  void aNewLogThatSharesOnlyItsBannerIsLoadedUpToTheCut() throws IOException {
    write("landing/app.log.gz", gzip(records(1, 1) + records(10_001, 30_000)));
    load().succeeded();
    write("landing/app.log.gz", cut(records(1, 3000), 4096 + records(1, 600).length()));
    load().succeeded();
    assertThat(numbers()).contains(2, 600, 30_000).doesNotContain(601);
  }

  @Test
  void aRotatedLogOfMostlyEqualLinesIsNoEdit() throws IOException {
    Random random = new Random(1);
    for (int log = 1; log <= 2; log++) {
      int first = 10_000 * log;
      append(
          "app.log",
          IntStream.range(first, first + 10_000)
              .map(n -> random.nextInt(5) == 0 ? n : random.nextInt(3))
              .mapToObj(n -> records(n, n))
              .collect(joining()));
      load().succeeded();
      Files.move(landed("app.log"), landed("app.log." + log));
    }
    assertThat(numbers()).hasSize(20_000);
  }

  @Test
  void aSharedBannerDoesNotProveAnEdit() throws IOException {
    append("app.log", records(1, 5));
    load().succeeded();
    write("landing/app.log.1.gz", cut(records(1, 5), 20));
    write("landing/app.log", records(1, 3) + records(11, 15));
    load(RELOAD).failed(2, "app.log.1.gz is not whole");
    assertLoaded(5);
  }

  @ParameterizedTest
  @ValueSource(ints = {5_000, 25_000, 72_000})
  void anEditedFileThatIsFirstSeenCutRepeatsNoRow(int length) throws IOException {
    write("landing/app.log.gz", gzip(records(1, 30_000)));
    load().succeeded();
    String edited = records(1, 1) + records(3, 30_000);
    write("landing/app.log.gz", cut(edited, length));
    load();
    write("landing/app.log.gz", gzip(edited));
    load().failed(5, "app.log.gz");
    assertLoaded(30_000);
  }

  @Test
  void aFileThatIsCutInASharedBannerIsNamedAsWaiting() throws IOException {
    append("web1.log", records(1, 3) + records(101, 900));
    write(
        "landing/web2.log.gz",
        cut(records(1, 3) + records(1001, 2000), 4096 + records(1, 3).length()));
    for (int run = 0; run < 2; run++) {
      assertThat(load().succeeded().out()).contains("1 waiting", "web2.log.gz");
    }
  }

  @Test
  void zerosBeforeTheTrailerInventNoRow() throws IOException {
    byte[] whole = gzip(records(10, 3000));
    for (int file = 0; file < 20; file++) {
      byte[] holed = whole.clone();
      Arrays.fill(holed, whole.length / 2 + file, whole.length - 8, (byte) 0);
      write("landing/" + file + ".gz", holed);
    }
    append("good.log", records(1, 2));
    load().failed(5, ".gz");
    assertLoaded(2);
  }

  @Test
  void damageAtTheEndOfAGzipFileInventsNoRow() throws IOException {
    byte[] whole = gzip(records(1, 3000));
    write("landing/zeros.gz", Arrays.copyOf(Arrays.copyOf(whole, whole.length / 2), whole.length));
    load().failed(5, "zeros.gz");
    for (int file = 0; file < 60; file++) {
      byte[] flipped = gzip(records(10_000 + 100 * file, 10_099 + 100 * file));
      flipped[flipped.length - 10 - file / 8] ^= (byte) (1 << (file % 8));
      write("landing/" + file + ".gz", flipped);
    }
    load().failed(5, ".gz");
    for (int file = 0; file < 60; file++) {
      write("landing/" + file + ".gz", gzip(records(10_000 + 100 * file, 10_099 + 100 * file)));
    }
    write("landing/zeros.gz", whole);
    load().succeeded();
    assertThat(lake.rows("n")).hasSize(9000).doesNotHaveDuplicates();
  }
}
