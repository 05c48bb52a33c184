package dev.logsieve.pipeline.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Storage;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;

class LedgerTest {
  private static Ledger reading(int lines) {
    Path file = new Path("file:/list");
    Ledger task = new Ledger();
    LedgerAccount account =
        new LedgerAccount.Opener(task, "list", file, 0)
            .open(
                new Split(0, 7, file, 9, 0, 9, 9),
                new Storage(new Configuration(false)),
                row -> {});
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
}
