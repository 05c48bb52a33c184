package dev.logsieve.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shell of the sql command, on a pseudo-terminal that the program script provides. */
class SqlShellIT {
  @TempDir private Path home;
  private Shell shell;
  private int seen;

  private void type(String keys) throws IOException {
    shell.process().getOutputStream().write(keys.getBytes(UTF_8));
    shell.process().getOutputStream().flush();
  }

  private void expect(String text) throws Exception {
    shell.await(() -> shell.said().indexOf(text, seen) >= 0);
    seen = shell.said().indexOf(text, seen) + text.length();
  }

  private void ask(String keys, String answer) throws Exception {
    expect("logsieve> ");
    type(keys);
    expect(answer);
  }

  @Test
  void itTakesLinesErrorsCtrlCAndTab() throws Exception {
    Files.writeString(home.resolve("a.log"), "{\"latency_ms\":40}\n{\"latency_ms\":2}\n");
    shell =
        Shell.start(
            Map.of(
                "HOME",
                home.toString(),
                "TERM",
                "xterm",
                "SHELL",
                "/bin/sh",
                "LOGSIEVE_NO_ARCHIVE",
                "1",
                "LOGSIEVE",
                Release.HOME + "/bin/logsieve"),
            List.of(
                "script",
                "-qefc",
                "stty cols 200 rows 50; exec env --default-signal=INT \"$LOGSIEVE\" sql --input"
                    + " \"$HOME/a.log\" --set spark.sql.catalog.lake.type=hadoop --set"
                    + " spark.sql.catalog.lake.warehouse=\"$HOME/lake\"",
                "/dev/null"));
    try {
      ask("SELECT upper('a;\r", "...> ");
      type("b') AS x, 1 != 2 AS y, length('\\\\') + 700 AS z\r;\r");
      expect("701");
      ask("SELECT nope;\r", "UNRESOLVED_COLUMN");
      ask("CREATE TABLE lake.web.visits AS SELECT * FROM logs; SELECT 111 * 3;\r", "333");
      ask("FROM lake.web.vi\t", "sits");
      type("SELECT sum(lat\t");
      expect("ency_ms");
      type(") * 100;\r");
      expect("4200");
      ask("CALL lake.system.rewrite_manifests('web.visits');\r", "added_manifests_count");
      ask("SELECT 55 * 2; SELECT sum(hash(id)) FROM range(10000000000000);\r", "110");
      Thread.sleep(3000);
      type("\u0003");
      expect("Cancelled.");
      ask("SELECT 6 * 111;\r", "666");
      expect("logsieve> ");
      type("\u0004");
      shell.end().succeeded();
    } finally {
      shell.kill();
    }
    Path history = home.resolve(".logsieve_history");
    assertThat(history).content().contains("SELECT nope;");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(history)))
        .isEqualTo("rw-------");
  }
}
