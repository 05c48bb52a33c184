package dev.logsieve.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.Sandbox;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SiblingPartitionsTest extends Sandbox {
  @BeforeEach
  void writeInput() throws IOException {
    writeJson("in", "{'ms':3,'k':'a','s':{'x':[1],'y':2}}", "{'ms':4,'k':'b'}");
  }

  private Ran load(String partition, String schema, String... more) {
    return job(
        "ingest",
        List.of("--input=~/in", "--schema=" + schema, "--output=~/table/" + partition),
        more);
  }

  @Test
  void aChangedTypeIsRefusedBeforeAnyDataIsRead() throws IOException {
    load("dt=2", "ms INT").succeeded();
    load("dt=3", "ms INT, k STRING").succeeded();
    write("in", "never read");
    load("dt=4", "ms DOUBLE")
        .failed(2, "table/dt=3", "ms was INT and is DOUBLE", "--overwrite", "no rows");
    load("dt=1", "ms BIGINT").failed(2, "table/dt=2");
    load("dt=1", "MS BIGINT", "--dry-run").failed(2, "table/dt=2");
  }

  @Test
  void overwriteGoesAheadAndNamesWhatToRedo() {
    load("dt=1", "ms INT").succeeded();
    load("dt=2", "ms INT").succeeded();
    assertThat(load("dt=3", "ms DOUBLE", "--overwrite").succeeded().out())
        .contains("redo 2 other partitions", "dt=1, dt=2");
    load("dt=4", "ms DOUBLE").succeeded();
  }

  @Test
  void fieldsMayComeAndGoAtAnyDepthButNotComeBackChanged() {
    load("dt=1", "ms INT, s STRUCT<x: ARRAY<INT>>").succeeded();
    load("dt=2", "k STRING, s STRUCT<y: INT>").succeeded();
    load("dt=3", "s STRUCT<x: ARRAY<BIGINT>>").failed(2, "dt=1", "s.x[] was INT and is BIGINT");
    load("dt=3", "ms DOUBLE", "--format=jsonl").succeeded();
    load("dt=4", "ms INT").succeeded();
  }

  @Test
  void theFirstHourOfADayIsHeldAgainstTheDayBefore() {
    load("dt=1/h=23", "ms INT").succeeded();
    load("dt=2/h=00", "ms DOUBLE").failed(2, "dt=1/h=23");
  }

  @Test
  void anOfferToOverwriteSaysWhatWouldGo() {
    load("dt=1", "ms INT, k STRING", "--partition-by=k").succeeded();
    load("dt=1", "ms INT").failed(2, "--overwrite", "2 rows in 2 partitions");
  }
}
