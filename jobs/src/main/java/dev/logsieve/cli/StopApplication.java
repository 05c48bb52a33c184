package dev.logsieve.cli;

import dev.logsieve.reader.files.Entry;
import dev.logsieve.reader.files.Storage;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Properties;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.ApplicationNotFoundException;
import org.apache.hadoop.yarn.exceptions.YarnException;

/**
 * Kills the YARN application of a deploy/submit that was stopped. It finds the application by the
 * settings in its staging folder, since spark-submit's log may be too quiet to name it.
 */
public final class StopApplication {
  private static final String SETTINGS_ARCHIVE = "__spark_conf__.zip";
  private static final String SETTINGS = "__spark_conf__.properties";

  private StopApplication() {}

  public static void main(String[] arguments) throws IOException, YarnException {
    Submission submission = Submission.current();
    Storage storage = submission.storage();
    Path staging = submission.stagingFolder();
    String outcome = "No application was running.";
    for (Entry folder : storage.exists(staging) ? storage.list(staging) : List.<Entry>of()) {
      if (folder.isFolder() && belongsTo(submission, folder.path()) && kill(storage, folder)) {
        outcome = "YARN has ended " + folder.name() + ".";
      }
    }
    storage.delete(submission.resultFile());
    System.err.println(
        "logsieve: stopped. " + outcome + " Running the same command again is safe.");
  }

  private static boolean belongsTo(Submission submission, Path folder) throws IOException {
    try (ZipInputStream zip =
        new ZipInputStream(submission.storage().open(Storage.child(folder, SETTINGS_ARCHIVE), 0))) {
      Properties settings = new Properties();
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        if (entry.getName().equals(SETTINGS)) {
          settings.load(zip);
        }
      }
      return submission.id().equals(settings.getProperty(Submission.ID));
    } catch (FileNotFoundException
        | NoSuchFileException
        | EOFException
        | ZipException endedOrNotSubmittedYet) {
      return false;
    }
  }

  /**
   * Returns whether YARN knew the application. Spark would leave the folder, which may hold a
   * keytab.
   */
  private static boolean kill(Storage storage, Entry folder) throws IOException, YarnException {
    boolean wasSubmitted = true;
    try (YarnClient yarn = YarnClient.createYarnClient()) {
      yarn.init(new YarnConfiguration(storage.settings()));
      yarn.start();
      yarn.killApplication(ApplicationId.fromString(folder.name()), "deploy/submit was stopped");
    } catch (ApplicationNotFoundException stoppedEarlier) {
      wasSubmitted = false;
    }
    storage.delete(folder.path());
    return wasSubmitted;
  }
}
