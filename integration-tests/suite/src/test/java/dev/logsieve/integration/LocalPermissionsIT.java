package dev.logsieve.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher as an ordinary user, since root is refused nothing. */
class LocalPermissionsIT {
  private static final String JOBS =
      """
      input { path = in, schema = "n INT" }
      ingest { output = first, format = jsonl }
      aggregate { output = tables/second, format = jsonl }
      """;

  @TempDir private Path folder;

  @BeforeEach
  void writeInputs() throws Exception {
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
    Files.writeString(folder.resolve("jobs.conf"), JOBS);
    shell("mkdir -p in/day && echo '{\"n\":1}' > in/day/a").succeeded();
  }

  /** In the script, {@code run} runs both jobs. */
  private Shell.Ended shell(String script) throws Exception {
    List<Object> command = new ArrayList<>();
    if (System.getProperty("user.name").equals("root")) {
      command.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
    }
    String functions = "cd \"$1\" && sieve=$2 && run() { \"$sieve\" run --config jobs.conf; } && ";
    command.addAll(
        List.of(
            "sh", "-c", functions + script, "sh", folder, Release.HOME.resolve("bin/logsieve")));
    return Shell.start(Map.of("LOGSIEVE_NO_ARCHIVE", "1", "LOGSIEVE_HEAP", "1g"), command).end();
  }

  private void assertFails(String script, int status, String message) throws Exception {
    Shell.Ended ended = shell(script);
    assertThat(ended.said()).contains(message);
    assertThat(ended.status()).isEqualTo(status);
  }

  @Test
  void aFolderOrAFileThatCannotBeReadFailsByName() throws Exception {
    assertFails("chmod 444 in/day && run", 3, "in/day/a cannot be reached");
    assertFails("chmod 111 in/day && run", 3, "in/day");
    assertFails("chmod 755 in/day && chmod 0 in/day/a && run", 3, "in/day/a (permission denied)");
    assertThat(folder.resolve("first")).doesNotExist();
  }

  @Test
  void anOutputThatCannotBeReplacedIsRefusedAndBlocksNothingOnceMended() throws Exception {
    shell("run && echo '{\"n\":2}' > in/day/b").succeeded();
    for (String locked : List.of("first", "tables")) {
      assertFails(
          "chmod 555 " + locked + " && run", 2, "may not write to " + folder.resolve(locked));
      assertThat(shell("chmod 755 " + locked + " && cat first/part-*").said()).hasLineCount(1);
    }
    // What 0.1.0 left behind after such a run.
    String stuck = ".logsieve/first/run-1";
    shell("mkdir " + stuck + " && touch " + stuck + "/owner && chmod 555 " + stuck + " && run")
        .succeeded();
    assertThat(shell("cat first/part-*").said()).hasLineCount(2);
  }

  @Test
  void nothingBecomesReadableByMorePeople() throws Exception {
    String modes = "stat -c %a first first/_run.json tables/second tables/second/part-*";
    shell("run && chmod 2750 first && chmod 600 tables/second/part-* && run").succeeded();
    assertThat(shell(modes).said().lines()).containsExactly("2750", "644", "755", "600");
    shell("echo oops > in/b && ! run").succeeded();
    assertThat(shell("stat -c %a .logsieve/first/failed.json").said()).startsWith("600");
  }

  @Test
  void aPosixAclIsKept() throws Exception {
    assumeTrue(
        shell("mkdir first && setfacl -m u:root:rwx,g::-,o::-,d:u:root:r first").status() == 0,
        "needs setfacl, and a file system with ACLs");
    String acl = shell("getfacl first").said();
    shell("run").succeeded();
    assertThat(shell("getfacl first").said()).isEqualTo(acl);
    assertThat(shell("getfacl first/part-*").said()).contains("user:root:r--");
    String fileAcl =
        shell(
                "setfacl -b tables/second/part-* && setfacl -m u:root:r,g::-,o::-"
                    + " tables/second/part-* && getfacl -c tables/second/part-*")
            .said();
    shell("run").succeeded();
    assertThat(shell("getfacl -c tables/second/part-*").said())
        .isEqualTo(fileAcl)
        .contains("group::---");
  }
}
