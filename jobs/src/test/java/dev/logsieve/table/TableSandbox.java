package dev.logsieve.table;

import dev.logsieve.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.BeforeEach;

/** Loads of days into one table, each from a file of its own. */
class TableSandbox extends Sandbox {
  protected Lake lake;

  @BeforeEach
  void chooseCatalog() {
    lake = Lake.of(ENGINE, "hadoop", folder);
  }

  protected void writeDay(int day, String... lines) throws IOException {
    writeJson("logs/2026-12-0" + day, lines);
  }

  protected Ran load(int day, String schema, String... more) {
    return job(
        "ingest",
        List.of(
            "--input=~/logs/${date}",
            "--schema=" + schema,
            "--date=2026-12-0" + day,
            "--table=" + Lake.TABLE),
        lake.with(more));
  }

  protected List<Path> dataFiles() throws IOException {
    return files("lake", "part-");
  }

  /** The folder with the table's records, rejects and list of files. */
  protected String recordsFolder() throws Exception {
    return StringUtils.removeStart(lake.table().properties().get("logsieve.records"), "file:");
  }
}
