package dev.logsieve.reader.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.logsieve.reader.error.UserException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;

/**
 * The files that a Spark stream has committed to its output folder. A stream that is restarted
 * writes its last batch again, and leaves the files of the first attempt beside the new ones.
 *
 * @param sizes by file name, which has a UUID and so still holds after the folder is moved
 */
record StreamLog(Map<String, Long> sizes) {
  static final String FOLDER = "_spark_metadata";

  private static final String COMPACT = ".compact";
  private static final ObjectMapper JSON = new ObjectMapper();

  /** The log has a file for each batch. A compacted one repeats all that came before it. */
  static StreamLog read(Storage storage, Path folder) throws IOException {
    List<Entry> newestFirst =
        storage.list(folder).stream()
            .filter(entry -> entry.name().matches("\\d{1,18}(\\.compact)?"))
            .sorted(
                Comparator.comparingLong(
                    entry -> -Long.parseLong(StringUtils.removeEnd(entry.name(), COMPACT))))
            .toList();
    Map<String, Long> sizes = new HashMap<>();
    for (Entry batch : newestFirst) {
      addBatch(storage, batch.path(), sizes);
      if (batch.name().endsWith(COMPACT)) {
        break;
      }
    }
    return new StreamLog(sizes);
  }

  private static void addBatch(Storage storage, Path batch, Map<String, Long> sizes)
      throws IOException {
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(storage.open(batch, 0), UTF_8))) {
      if (!"v1".equals(lines.readLine())) {
        throw unreadable(batch);
      }
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        JsonNode file = JSON.readTree(line);
        sizes.put(FilenameUtils.getName(file.path("path").asText()), file.path("size").asLong());
      }
    } catch (JsonProcessingException invalid) {
      throw unreadable(batch);
    }
  }

  private static UserException unreadable(Path batch) {
    return UserException.data(
        "Cannot tell which files a Spark stream committed: "
            + Storage.display(batch)
            + " is damaged, or in an unknown format.",
        "Restore that file, or remove " + FOLDER + " to read every file in the folder.");
  }

  boolean has(Entry file) {
    return sizes.containsKey(file.name());
  }

  /**
   * A file that was committed after its folder was listed may have grown since, so it is looked up
   * again.
   */
  Entry refreshed(Storage storage, Entry entry) throws IOException {
    return sizes.getOrDefault(entry.name(), entry.length()) == entry.length()
        ? entry
        : storage.entry(entry.path()).orElse(Entry.unreadable(entry.path(), Entry.Kind.GONE));
  }
}
