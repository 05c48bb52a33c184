package dev.logsieve.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A load sees only the start of a file that has replaced a loaded one. */
class ArrivingEditTest extends IncrementalSandbox {
  private static final int FILES = 60;
  private static final int LINES = 3000;

  /** Lines of about 100 bytes that hardly compress. */
  private static String lines(IntStream numbers) {
    return numbers
        .mapToObj(
            n ->
                json(
                    "{'n':"
                        + n
                        + ",'text':'"
                        + new Random(n).longs(4).mapToObj(Long::toString).collect(joining())
                        + "'}\n"))
        .collect(joining());
  }

  private static byte[] stored(String name, String text) throws IOException {
    return name.endsWith(".gz") ? gzip(text) : text.getBytes(UTF_8);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anEditRepeatsNoRowWhereverItIsCut(boolean keepsBackup) throws IOException {
    Random random = new Random(keepsBackup ? 1 : 2);
    Map<String, byte[]> edits = new HashMap<>();
    for (int file = 0; file < FILES; file++) {
      String name = file + (file % 2 == 0 ? ".log" : ".log.gz");
      int first = 1 + file * LINES;
      write("landing/" + name, stored(name, lines(IntStream.range(first, first + LINES))));
      int from = first + (file % 3 == 0 ? 0 : random.nextInt(1000));
      int to = from + (random.nextBoolean() ? 1 + random.nextInt(10) : random.nextInt(10, 500));
      edits.put(
          name,
          stored(
              name, lines(IntStream.range(first, first + LINES).filter(n -> n < from || n >= to))));
    }
    load().succeeded();
    for (Map.Entry<String, byte[]> edit : edits.entrySet()) {
      if (keepsBackup) {
        Files.move(landed(edit.getKey()), landed("old-" + edit.getKey()));
      }
      int length = edit.getValue().length;
      write(
          "landing/" + edit.getKey(),
          Arrays.copyOf(edit.getValue(), random.nextInt(length / 3, length)));
    }
    load();
    for (Map.Entry<String, byte[]> edit : edits.entrySet()) {
      write("landing/" + edit.getKey(), edit.getValue());
    }
    load().failed(5, "was edited");
    assertThat(numbers().size()).isEqualTo(FILES * LINES);
  }

  @Test
  void anEditIsKnownAfterALargeInsertionAndAmongDoubledLines() throws IOException {
    write("landing/a.log", lines(IntStream.range(0, 5000)));
    write("landing/b.log", lines(IntStream.range(10_000, 15_000).map(n -> n / 2)));
    load().succeeded();
    write("landing/a.log", lines(IntStream.range(-3000, 1500)));
    Files.move(landed("b.log"), landed("b.bak"));
    write("landing/b.log", lines(IntStream.range(10_002, 15_000).map(n -> n / 2)));
    load().failed(5, "a.log was edited", "b.log was edited");
    assertThat(numbers().size()).isEqualTo(10_000);
  }

  @Test
  void aBannerWithAVeryLongLineIsNoPassage() throws IOException {
    String banner = records(1, 1) + json("{'n':2,'classpath':'" + "x".repeat(17_000) + "'}\n");
    append("app.log", banner + lines(IntStream.range(10, 5000)));
    load().succeeded();
    Files.move(landed("app.log"), landed("app.log.1"));
    append("app.log", banner + lines(IntStream.range(5000, 5100)));
    load().succeeded();
    assertThat(numbers().size()).isEqualTo(5094);
  }

  @Test
  void aShortNewLogWithTheSameBannerAndHeartbeatsIsNoEdit() throws IOException {
    Random random = new Random(3);
    int rows = 0;
    for (int day = 0; day < 2; day++) {
      for (int file = 0; file < FILES; file++) {
        if (day > 0) {
          Files.move(landed(file + ".log"), landed(file + ".log.1"));
        }
        int count = day == 0 ? LINES : 20 + random.nextInt(1000);
        IntStream body =
            IntStream.range(rows, rows + count)
                .map(n -> random.nextBoolean() ? n : -100 - random.nextInt(6));
        append(file + ".log", lines(IntStream.range(-12, 0)) + lines(body));
        rows += 12 + count;
      }
      load().succeeded();
    }
    assertThat(numbers().size()).isEqualTo(rows);
  }
}
