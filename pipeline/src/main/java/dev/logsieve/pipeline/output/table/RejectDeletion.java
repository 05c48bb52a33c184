package dev.logsieve.pipeline.output.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.pipeline.output.record.RunFile;
import dev.logsieve.reader.files.Parallel;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/**
 * Deletes the rejects of reloaded files. No snapshot covers rejects, so a reload leaves a note
 * before its commit, and acts on the note afterwards. If it is killed in between, the next load
 * does.
 */
record RejectDeletion(TableFiles files, String root) {
  private static final String EXTENSION = ".json";

  private String note(String list) {
    return root + "/_reloading/" + list + EXTENSION;
  }

  /**
   * {@code list} is the reload's part of the list, and {@code run} the id of its own folder, whose
   * rejects stay.
   */
  void announce(String list, String run, Set<String> ids) throws IOException {
    files.write(note(list), Json.bytes(Json.object().put("run", run).set("ids", Json.tree(ids))));
  }

  void cancel(String list) {
    if (files.exists(note(list))) {
      files.io().deleteFile(note(list));
    }
  }

  /** Acts on the note of the load that committed this part of the list, if it has one. */
  void finish(String list) throws IOException {
    if (!files.exists(note(list))) {
      return;
    }
    JsonNode note = ListLines.parse(new String(files.read(note(list)), UTF_8));
    Set<String> ids = new HashSet<>();
    note.required("ids").forEach(id -> ids.add(id.asText()));

    List<String> rejects =
        files
            .list(root)
            .filter(
                file ->
                    file.contains("/" + RunFile.REJECTED + "/")
                        && !file.contains(note.required("run").asText()))
            .toList();
    Parallel.forEach(rejects, file -> deleteFrom(file, ids));
    cancel(list);
  }

  private void deleteFrom(String file, Set<String> ids) throws IOException {
    StringBuilder kept = new StringBuilder();
    boolean hasAny = false;
    try (BufferedReader lines =
        new BufferedReader(
            new InputStreamReader(files.io().newInputFile(file).newStream(), UTF_8))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        boolean isDeleted =
            ids.contains(StringUtils.substringBetween(line, ",\"source_id\":\"", "\""));
        // Only an archive's rejects have several ids in one file.
        if (!isDeleted && !hasAny && !line.contains("!/")) {
          return;
        }
        hasAny |= isDeleted;
        kept.append(isDeleted ? "" : line + "\n");
      }
    }
    if (hasAny && kept.isEmpty()) {
      files.io().deleteFile(file);
    } else if (hasAny) {
      files.write(file, kept.toString().getBytes(UTF_8));
    }
  }
}
