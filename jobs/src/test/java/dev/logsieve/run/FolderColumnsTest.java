package dev.logsieve.run;

import dev.logsieve.EveryStrategy;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FolderColumnsTest extends EveryStrategy {
  private static final String FOLDERS = "--folder-columns=dt DATE, site STRING";

  @BeforeEach
  void writeInputs() throws IOException {
    writeJson("in/dt=2026-11-30/site=a%2Fb/x", "{'n':1}", "{'n':2,'site':'ignored'}");
    writeJson("in/site=__HIVE_DEFAULT_PARTITION__/dt=2026-12-01/deep/x", "{'n':4}");
  }

  @Test
  void theyAreColumnsLikeAnyOther() throws IOException {
    typed("aggregate", "n INT", FOLDERS, "--group-by=month(dt), site", "--metrics=sum(n)")
        .succeeded();
    assertRows(
        "{'month':'2026-11-01','site':'a/b','sum_n':3}",
        "{'month':'2026-12-01','site':null,'sum_n':4}");
    typed("aggregate", "n INT", FOLDERS, "--where=dt > '2026-11-30'").succeeded();
    assertRows("{'count':1}");
    typed("ingest", "dt DATE, n INT", FOLDERS, "--input=~/in/dt=2026-11-30").succeeded();
    assertRows("{'dt':'2026-11-30','n':1,'site':'a/b'}", "{'dt':'2026-11-30','n':2,'site':'a/b'}");
  }

  @Test
  void aFieldThatOnlyAFolderNamesPointsToTheFlag() {
    typed("aggregate", "dt DATE, n INT", "--group-by=dt", "--metrics=sum(n)")
        .failed(3, "field dt", "--folder-columns");
  }

  @Test
  void aFolderThatDoesNotFitFailsByName() throws IOException {
    typed("ingest", "dt STRING", FOLDERS).failed(2, "make the two agree");
    typed("ingest", "n INT", "--folder-columns=day DATE")
        .failed(3, "is in no folder day=VALUE", "did you mean dt");
    writeJson("in/dt=latest/site=c/x", "{'n':8}");
    typed("ingest", "n INT", FOLDERS, ANY).failed(3, "dt=latest", "is not a date");
  }
}
