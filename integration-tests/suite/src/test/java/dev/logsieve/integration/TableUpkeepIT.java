package dev.logsieve.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.collections4.ListUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** maintain and --retype beside a load, and killed at each step, on HDFS and on S3. */
@Tag("tables")
class TableUpkeepIT extends TableServices {
  private static final String TABLE = "lake.web.visits";
  private static final String[] MAINTAIN = {
    "maintain",
    TABLE,
    "--keep=30d",
    "--time-column=time",
    "--retype=cost DOUBLE",
    "--keep-history=0"
  };

  private final List<String> settings = new ArrayList<>();

  private void choose(String store) throws Exception {
    settings.addAll(
        store.equals("s3")
            ? serveS3("s3")
            : List.of(
                CATALOG + ".type=jdbc",
                CATALOG + ".uri=jdbc:sqlite:" + folder + "/lake.db",
                CATALOG + ".warehouse=" + HdfsTable.fresh().warehouse()));
    settings.removeIf(setting -> setting.contains("io-impl"));
    settings.add(CATALOG + ".io-impl=" + InterruptedFiles.class.getName());
    classPath =
        Shell.module("suite") + "/test-classes" + (classPath.isEmpty() ? "" : ":" + classPath);
  }

  private String[] load(String name, String lines) throws IOException {
    Files.writeString(
        Files.createDirectories(folder.resolve("landing")).resolve(name), lines.replace('\'', '"'));
    return new String[] {
      "ingest",
      "--input=" + folder.resolve("landing"),
      "--schema=auto",
      "--table=" + TABLE,
      "--incremental"
    };
  }

  private List<String> stoppingAt(String step) {
    return ListUtils.union(settings, List.of(CATALOG + ".stop-at=" + step));
  }

  /** Starts a command, and returns once it waits at the step. */
  private Shell paused(String step, Path resume, String... arguments) throws Exception {
    Shell command =
        start(ListUtils.union(stoppingAt(step), List.of(CATALOG + ".resume=" + resume)), arguments);
    command.await(() -> Files.exists(Path.of(resume + ".paused")));
    return command;
  }

  /** Each cost, from its column or from _rescued. */
  private void assertCosts(String expected) throws Exception {
    assertThat(
            logsieve(
                    settings,
                    "sql",
                    "--format=csv",
                    "--sql=SELECT array_join(sort_array(collect_list(concat_ws('|',"
                        + " string(double(cost)), get_json_object(_rescued, '$.cost')))), ' ') AS"
                        + " costs FROM "
                        + TABLE
                        + " WHERE time IS NULL")
                .succeeded()
                .said())
        .contains("costs\n" + expected + "\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"hdfs", "s3"})
  void theTableIsWholeAfterEveryKillAndRace(String store) throws Exception {
    choose(store);
    logsieve(settings, load("a", "{'cost':2}\n{'cost':7,'time':'2020-01-01T00:00:00Z'}\n"))
        .succeeded();
    logsieve(settings, load("b", "{'cost':1.5}\n{'cost':'free'}\n")).succeeded();

    for (String step : List.of("create .*metadata.json", "create .*rewritten-.*")) {
      assertThat(logsieve(stoppingAt(step), MAINTAIN).status()).as(step).isEqualTo(137);
      assertCosts("1.5 2.0 free");
    }
    Shell retype = paused("create .*rewritten-.*", folder.resolve("retype"), MAINTAIN);
    logsieve(settings, load("c", "{'cost':0.25}\n")).succeeded();
    Files.createFile(folder.resolve("retype"));
    assertThat(retype.end().succeeded().said())
        .contains("3 values in the new type, and 1 in _rescued");

    Shell load = paused("create .*_run.json", folder.resolve("load"), load("d", "{'cost':4.5}\n"));
    logsieve(settings, "maintain", TABLE, "--keep-history=0").succeeded();
    Files.createFile(folder.resolve("load"));
    load.end().succeeded();

    for (String step :
        List.of(
            "create .*\\.parquet",
            "create .*_expiring/.*",
            "delete .*\\.parquet",
            "delete .*_expiring/.*")) {
      assertThat(logsieve(stoppingAt(step), "maintain", TABLE, "--keep-history=0").status())
          .as(step)
          .isEqualTo(137);
    }
    assertThat(logsieve(settings, "maintain", TABLE, "--keep-history=0").succeeded().said())
        .doesNotContain("/part-");
    assertCosts("0.25 1.5 2.0 4.5 free");
    assertThat(logsieve(settings, load("e", "")).succeeded().said()).contains("nothing new");
    logsieve(settings, "status", TABLE).succeeded();
  }
}
