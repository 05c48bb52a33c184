package dev.logsieve.oozie;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.apache.oozie.client.CoordinatorAction;
import org.apache.oozie.client.CoordinatorJob;
import org.apache.oozie.client.OozieClient;
import org.apache.oozie.local.LocalOozie;

/** Starts Oozie and a coordinator, and prints the state of each day whenever it changes. */
public final class RunCoordinators {
  private RunCoordinators() {}

  /**
   * Takes a job.properties, and on its standard input a time to rerun. Runs until it is killed, or
   * ten minutes have passed.
   */
  public static void main(String[] arguments) throws Exception {
    LocalOozie.start();
    OozieClient client = LocalOozie.getCoordClient();
    Properties job = new Properties();
    try (Reader file = Files.newBufferedReader(Path.of(arguments[0]))) {
      job.load(file);
    }
    job.setProperty(OozieClient.USER_NAME, System.getProperty("user.name"));
    String id = client.run(job);
    System.out.println("timeout " + client.getCoordJobInfo(id).getTimeout());
    BufferedReader reruns = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    String last = "";
    for (int second = 0; second < 600; second++) {
      if (reruns.ready()) {
        client.reRunCoord(id, "date", reruns.readLine(), false, true);
      }
      CoordinatorJob coordinator = client.getCoordJobInfo(id);
      String states =
          coordinator.getActions().stream().map(CoordinatorAction::getStatus).toList().toString();
      if (!states.equals(last)) {
        System.out.println("days " + states);
        last = states;
      }
      Thread.sleep(1000);
    }
    System.exit(1);
  }
}
