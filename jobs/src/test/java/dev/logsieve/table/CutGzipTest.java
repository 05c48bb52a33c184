package dev.logsieve.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** Incremental loads beside gzip files that end too early. */
class CutGzipTest extends IncrementalSandbox {
  @Test
  void theRowsOfALogThatIsStillBeingCompressedStay() throws IOException {
    rotateToACutCopy(4000);
    load("--reload=~/landing/app.log").succeeded();
    assertLoaded(5020);
  }

  @Test
  void aReloadIsRefusedBesideAFileThatIsCutBeforeItsFirstRecord() throws IOException {
    rotateToACutCopy(12);
    load("--reload=~/landing/app.log").failed(2, "app.log.1.gz is not whole yet");
    write("landing/app.log.1.gz", gzip(records(1, 5000)));
    load("--reload=~/landing/app.log").succeeded();
    assertLoaded(5020);
  }

  private void rotateToACutCopy(int length) throws IOException {
    append("app.log", records(1, 5000));
    load().succeeded();
    write("landing/app.log.1.gz", Arrays.copyOf(gzip(records(1, 5000)), length));
    write("landing/app.log", records(5001, 5020));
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
