package dev.logsieve.cli;

import static java.util.Objects.requireNonNull;

import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;

/** One call of deploy/submit in cluster mode, which names it by a random id. */
record Submission(Storage storage, String id) {
  /** The Spark setting that has the id. */
  static final String ID = "spark.logsieve.result";

  /** The one that this JVM was started for, as its driver or as a helper of the script. */
  static Submission current() {
    return new Submission(Storage.configured(Map.of()), requireNonNull(System.getProperty(ID)));
  }

  /**
   * Has a folder for each of the user's applications, so Spark itself must be able to write there.
   */
  Path stagingFolder() throws IOException {
    String staging = System.getProperty("spark.yarn.stagingDir");
    Path home =
        staging == null
            ? storage.home()
            : Storage.child(
                storage.resolve(staging), UserGroupInformation.getCurrentUser().getShortUserName());
    return Storage.child(home, ".sparkStaging");
  }

  Path resultFile() throws IOException {
    return Storage.child(stagingFolder(), "logsieve-" + id + ".json");
  }
}
