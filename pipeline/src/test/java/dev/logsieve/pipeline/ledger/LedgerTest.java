package dev.logsieve.pipeline.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.json.Bytes;
import dev.logsieve.reader.json.LineScanner;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LedgerTest {
  private static final Storage DISK = new Storage(new Configuration(false));

  private static Ledger reading(int lines) {
    Path file = new Path("file:/list");
    Ledger task = new Ledger();
    LedgerAccount account =
        new LedgerAccount.Opener(task, "list", file, 0, true)
            .open(new Split(0, 7, file, 9, 0, 9, 9, List.of()), DISK, row -> {});
    for (int line = 0; line < lines; line++) {
      account.line();
      account.accept();
    }
    task.add(account);
    return task;
  }

  @Test
  void aSecondReadingCountsOnceAndMustAgreeWithTheFirst() {
    Ledger driver = reading(2);
    driver.merge(reading(2));
    assertThat(driver.total().lines()).isEqualTo(2);
    assertThat(driver.changedFile()).isEmpty();
    driver.merge(reading(3));
    assertThat(driver.changedFile()).hasValue(7);
  }

  /** What a task sends that has read one line with these keys. */
  private static Ledger seeing(java.nio.file.Path work, int split, List<String> keys)
      throws Exception {
    LineScanner scanner = new LineScanner();
    scanner.root().child("z");
    String line = keys.stream().map(key -> "\"" + key + "\":1").collect(joining(",", "{", "}\n"));
    scanner.scan((line + " ".repeat(Bytes.PADDING)).getBytes(UTF_8), 0);
    Ledger task = new Ledger();
    LedgerAccount account =
        new LedgerAccount.Opener(task, "input", Storage.of(work), 0, true)
            .open(
                new Split(split, 0, new Path("file:/in"), 9, 0, 9, 9, List.of()), DISK, row -> {});
    account.sawFields(scanner.root());
    account.report();
    return task;
  }

  private static List<String> keys(String prefix) {
    return IntStream.range(0, 450).mapToObj(number -> prefix + "-field-" + number).toList();
  }

  @Test
  void fieldNamesReachTheDriverWithoutTravellingInEachResult(@TempDir java.nio.file.Path work)
      throws Exception {
    Ledger wide = seeing(work, 0, keys("a"));
    assertThat(SerializationUtils.serialize(wide.observations()).length).isLessThan(1000);
    // This task's result is lost, and the next one meets nothing new.
    seeing(work, 1, List.of("rare"));
    Ledger driver = seeing(work, 1, List.of("rare"));
    driver.merge(wide);
    assertThat(driver.observations().fields(DISK))
        .hasSize(451)
        .contains("rare")
        .containsAll(keys("a"));
    assertThat(work.resolve("fields").toFile().list()).hasSize(2);
  }

  @Test
  void keysThatAreDataNeverCrowdOutAFieldThatIsRead(@TempDir java.nio.file.Path work)
      throws Exception {
    for (int split = 0; split < 6; split++) {
      seeing(work, split, keys("user" + split));
    }
    assertThat(seeing(work, 6, List.of("other", "z", "Z")).observations().fields(DISK))
        .hasSizeBetween(2000, 2003)
        .contains("z", "Z")
        .doesNotContain("other");
  }
}
