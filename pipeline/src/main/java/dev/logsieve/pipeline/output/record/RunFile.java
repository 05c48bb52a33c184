package dev.logsieve.pipeline.output.record;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.io.FilenameUtils;
import org.apache.hadoop.fs.Path;

/**
 * The {@code _run.json} of a published result. It says which run made the result, and which files
 * belong to it.
 */
public record RunFile(JsonNode json) {
  public static final String NAME = "_run.json";
  public static final int FORMAT = 1;

  public static final String SUCCESS = "_SUCCESS";
  public static final String REJECTED = "_rejected";

  /** Throws IOException if the file is not a run's record in a format that this version knows. */
  public static RunFile read(Storage storage, Path file) throws IOException {
    return parse(storage.read(file));
  }

  /**
   * The record of another output. It is empty unless logsieve wrote that folder and this user can
   * read it.
   */
  public static Optional<RunFile> in(Storage storage, Path folder) {
    try {
      return Optional.of(read(storage, Storage.child(folder, NAME)));
    } catch (IOException none) {
      return Optional.empty();
    }
  }

  public static RunFile parse(byte[] content) throws IOException {
    JsonNode json;
    try {
      json = Json.parse(content);
    } catch (JsonProcessingException invalid) {
      throw new IOException("it is not valid JSON", invalid);
    }
    if (!json.path("format").isInt() || !json.path("job").isTextual()) {
      throw new IOException("it is not logsieve's");
    }
    if (json.path("format").asInt() != FORMAT) {
      throw new IOException("it has format " + json.path("format") + ", from a later logsieve");
    }
    return new RunFile(json);
  }

  public String job() {
    return json.path("job").asText();
  }

  /** Whether the run had a date, and that is before this one. */
  public boolean isBefore(LocalDate day) {
    return json.path("date").isTextual()
        && json.path("date").asText().compareTo(day.toString()) < 0;
  }

  /** Every file that the run wrote. */
  public Set<String> files() {
    Set<String> files = new TreeSet<>(List.of(NAME, SUCCESS));
    json.path("output").path("files").forEach(name -> files.add(name.asText()));
    json.path("output").path("rejected_files").forEach(name -> files.add(name.asText()));
    return files;
  }

  /** The names of its data files, with no folder. */
  public Set<String> dataFileNames() {
    Set<String> names = new HashSet<>();
    json.at("/output/files").forEach(file -> names.add(FilenameUtils.getName(file.asText())));
    return names;
  }

  public long rows() {
    return json.at("/output/rows").asLong();
  }

  /** How much it holds, in words: "731 rows in 3 partitions". */
  public String extent() {
    JsonNode output = json.path("output");
    if (!output.has("rows")) {
      return Messages.count(output.path("files").size(), "file");
    }
    Set<String> partitions = new HashSet<>();
    output.path("files").forEach(name -> partitions.add(FilenameUtils.getPath(name.asText())));
    partitions.remove("");
    long count = output.path("partitions").asLong(partitions.size());
    return Messages.count(output.path("rows").asLong(), "row")
        + (count == 0 ? "" : " in " + Messages.count(count, "partition"));
  }

  public boolean isParquet() {
    return json.path("identity").path(job() + ".format").asText().equals("parquet");
  }

  /** The result's columns, as DDL. */
  public String schema() {
    return json.path("output").path("schema").asText();
  }
}
