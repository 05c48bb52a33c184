package dev.logsieve.pipeline.output.table;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.pipeline.output.record.RunEnding;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.collections4.MapUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * One small file for each run on a table, also for those that failed or found nothing new. A file's
 * name has the run's end, status, rows and a hash of its input, so that a listing answers most
 * questions. A message may quote the data, and so has a private file of its own.
 */
record RunLog(TableFiles files, String folder) {
  static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmssSSS'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  private static final int MOST_FILES_NAMED = 1000;
  private static final String IDLE = "idle";
  private static final Pattern NAME =
      Pattern.compile(".*/(\\d{8}T\\d{9}Z)_(\\d)_(\\d{1,18}|idle)_(\\w+)_[^/]*\\.json");

  /** A run as its file's name tells of it. */
  record Entry(String file, Instant ended, int status, boolean isIdle, long rows, String input) {
    String messageFile() {
      return messageOf(file);
    }
  }

  static RunLog of(TableName name, Table table) {
    return new RunLog(TableFiles.of(table), new RecordsFolder(name, table).path() + "/runs");
  }

  static String messageOf(String file) {
    return StringUtils.removeEnd(file, ".json") + ".txt";
  }

  /** Returns the new file. {@code load} is what the run has committed, if anything. */
  String add(RunEnding ending, TableCommitter.@Nullable Load load) throws IOException {
    Map<String, String> summary = load == null ? Map.of() : load.summary();
    ObjectNode json =
        Json.object()
            .put("format", 1)
            .put("started", ending.started().toString())
            .put("status", ending.status());
    for (String count : List.of("rows", "rejected", "rescued")) {
      json.put(count, MapUtils.getLongValue(summary, "logsieve." + count));
    }
    json.put("record", load == null ? null : load.record());
    putFiles(json, "held_files", ending.heldFiles());
    putFiles(json, "waiting_files", ending.waitingFiles());
    String rows = load == null && ending.status() == 0 ? IDLE : json.get("rows").asText();
    String file =
        folder
            + "/"
            + TIME.format(Instant.now())
            + "_"
            + ending.status()
            + "_"
            + rows
            + "_"
            + Integer.toHexString(ending.input().hashCode())
            + "_"
            + UUID.randomUUID()
            + ".json";
    files.write(file, Json.bytes(json));
    return file;
  }

  private static void putFiles(ObjectNode json, String key, @Nullable List<String> names) {
    if (names != null) {
      names.stream().limit(MOST_FILES_NAMED).forEach(json.putArray(key)::add);
    }
  }

  /** The newest comes first. */
  List<Entry> entries() {
    return files
        .list(folder)
        .map(NAME::matcher)
        .filter(Matcher::matches)
        .map(
            name ->
                new Entry(
                    name.group(),
                    TIME.parse(name.group(1), Instant::from),
                    Integer.parseInt(name.group(2)),
                    name.group(3).equals(IDLE),
                    NumberUtils.toLong(name.group(3)),
                    name.group(4)))
        .sorted(Comparator.comparing(Entry::ended).reversed())
        .toList();
  }
}
