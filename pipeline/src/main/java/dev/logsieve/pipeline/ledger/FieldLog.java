package dev.logsieve.pipeline.ledger;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.logsieve.reader.files.Parallel;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.json.Field;
import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.commons.collections4.map.LRUMap;
import org.apache.hadoop.fs.Path;

/**
 * The names of the fields that one JVM has met in a scan. Sent with every task's result, they would
 * pass spark.driver.maxResultSize on a large input. So a task that meets a new name writes all that
 * are known to a new file, and every task tells the driver only which file is the newest.
 */
final class FieldLog {
  private static final int MOST_OTHER_FIELDS = 2000;

  private static final ObjectMapper JSON = new ObjectMapper();

  /** By folder. One that is forgotten is begun anew, under another name. */
  private static final Map<Path, FieldLog> RECENT = Collections.synchronizedMap(new LRUMap<>(128));

  private final String prefix;
  private Set<String> names = Set.of();
  private int files;

  private FieldLog(Path folder) {
    this.prefix = Storage.child(folder, UUID.randomUUID() + "-").toString();
  }

  static FieldLog in(Path folder) {
    return RECENT.computeIfAbsent(folder, FieldLog::new);
  }

  /**
   * Adds the fields of a split, and gives the number of the newest file by its log, if it has one.
   */
  synchronized Map<String, Integer> add(Field root, Storage storage) throws IOException {
    List<String> seen = root.seenPaths();
    if (!names.containsAll(seen)) {
      // Keys may be data, so those that are not read, in any letter case, have a limit.
      Set<String> wanted = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
      wanted.addAll(root.wantedPaths());
      Set<String> all = new HashSet<>(names);
      for (String path : seen) {
        if (all.size() < wanted.size() + MOST_OTHER_FIELDS || wanted.contains(path)) {
          all.add(path);
        }
      }
      if (all.size() > names.size()) {
        storage.write(new Path(prefix + (files + 1)), JSON.writeValueAsBytes(all));
        files++;
        names = all;
      }
    }
    return files == 0 ? Map.of() : Map.of(prefix, files);
  }

  /** The names in the newest file of each log. */
  static Set<String> read(Map<String, Integer> newest, Storage storage) throws IOException {
    Set<String> fields = new TreeSet<>();
    for (byte[] file :
        Parallel.map(
            newest.entrySet(), log -> storage.read(new Path(log.getKey() + log.getValue())))) {
      Collections.addAll(fields, JSON.readValue(file, String[].class));
    }
    return fields;
  }
}
