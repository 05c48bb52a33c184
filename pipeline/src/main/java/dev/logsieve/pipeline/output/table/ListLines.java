package dev.logsieve.pipeline.output.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.logsieve.pipeline.output.record.Beginning;
import dev.logsieve.pipeline.output.record.LoadedContent;
import dev.logsieve.pipeline.output.record.LoadedFile;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.files.Fingerprint;
import dev.logsieve.reader.records.RecordSample;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.IOUtils;

/** The JSON line of each entry in a table's list of files. */
final class ListLines {
  private static final int FORMAT = 2;
  private static final ObjectMapper JSON = new ObjectMapper();

  private ListLines() {}

  /** Returns the lines of gzipped bytes. */
  static List<String> lines(InputStream stored) throws IOException {
    return IOUtils.readLines(new GZIPInputStream(stored, 1 << 16), UTF_8);
  }

  static JsonNode parse(String line) throws IOException {
    return JSON.readTree(line);
  }

  static String line(LoadedFile entry, String loadedAt) {
    LoadedContent content = entry.content();
    return JSON.createObjectNode()
        .put("format", FORMAT)
        .put("loaded_at", loadedAt)
        .put("path", entry.path())
        .put("member", entry.member())
        .put("status", Messages.label(entry.status()))
        .put("waiting", entry.isWaiting())
        .put("loaded_bytes", content.length())
        .put("size", entry.size())
        .put("modified_ms", entry.modified())
        .put("id", content.id())
        .put("edition", content.edition())
        .put("copy", entry.isCopy())
        .put("rows", content.rows())
        .put("records", content.form())
        .put("first_record_hash", content.beginning().first())
        .put("second_record_hash", content.beginning().second())
        .put("head_hash", content.beginning().head())
        .put("end_hash", content.loaded().end())
        .put("tail_hash", content.loaded().tail())
        .put("resume", content.resume())
        .put("sample", content.sample().text())
        .toString();
  }

  static LoadedFile entry(JsonNode line) throws IOException {
    if (line.required("format").asInt() != FORMAT) {
      throw new IOException("it has format " + line.get("format") + ", from a later logsieve");
    }
    return entry(
        line,
        line.required("copy").asBoolean(),
        new LoadedContent(
            line.required("id").asText(),
            line.required("edition").asLong(),
            line.required("records").asText().intern(),
            beginning(line, line.required("second_record_hash").asLong()),
            fingerprint(line),
            line.required("resume").asLong(),
            line.required("rows").asLong(),
            new RecordSample(line.required("sample").asText())));
  }

  private static LoadedFile entry(JsonNode line, boolean isCopy, LoadedContent content) {
    return new LoadedFile(
        line.required("path").asText(),
        line.required("member").asText(),
        line.required("size").asLong(),
        line.required("modified_ms").asLong(),
        LoadedFile.Status.valueOf(line.required("status").asText().toUpperCase(Locale.ROOT)),
        line.required("waiting").asBoolean(),
        isCopy,
        content);
  }

  private static Beginning beginning(JsonNode line, long second) {
    return new Beginning(
        line.required("first_record_hash").asLong(), second, line.required("head_hash").asLong());
  }

  private static Fingerprint fingerprint(JsonNode line) {
    return new Fingerprint(
        line.required("loaded_bytes").asLong(),
        line.required("end_hash").asLong(),
        line.required("tail_hash").asLong());
  }

  /**
   * Reads format 1, which 0.3.0 wrote, and which has no ids. It must be given the newest lines
   * first, to find the earlier states of each log.
   */
  static final class FormatOne {
    /**
     * The id of each log that a later line has continued, by its name and first record, and by the
     * id that an earlier state would have had.
     */
    private final Map<String, String> laterIds = new HashMap<>();

    LoadedFile entry(JsonNode line) {
      Fingerprint loaded = fingerprint(line);
      Beginning beginning = beginning(line, 0);
      String status = line.required("status").asText();
      String name =
          line.required("path").asText()
              + line.required("member").asText()
              + " "
              + beginning.first();
      String own =
          HexFormat.of()
              .toHexDigits(
                  Fingerprint.hash(
                      line.required("folder_columns").asText()
                          + " "
                          + beginning.head()
                          + " "
                          + loaded.length()
                          + " "
                          + loaded.tail()));
      String id = requireNonNullElse(laterIds.remove(name), laterIds.getOrDefault(own, own));
      if (!id.equals(own)) {
        laterIds.put(own, id);
      }
      if (status.equals("continued")) {
        laterIds.put(name, id);
      }
      LoadedContent content =
          new LoadedContent(
              id,
              0,
              "",
              beginning,
              loaded,
              line.required("resume").asLong(),
              LoadedContent.UNTRACED,
              RecordSample.EMPTY);
      boolean isCopy = status.equals("repeated") || loaded.length() == 0;
      return ListLines.entry(line, isCopy, isCopy ? content.copy(loaded) : content);
    }
  }
}
