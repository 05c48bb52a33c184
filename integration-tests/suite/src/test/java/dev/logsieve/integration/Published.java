package dev.logsieve.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/** What an output folder holds, in a form that is equal for equal results wherever they are. */
record Published(List<String> rows, List<Long> counts, List<String> rejects) {
  static Published at(Storage storage, String folder) throws IOException {
    JsonNode record = record(storage, folder);
    assertThat(storage.entry(storage.resolve(folder + "/_SUCCESS"))).isPresent();
    List<String> rejects = new ArrayList<>();
    for (String line : lines(storage, folder, record.at("/output/rejected_files"))) {
      JsonNode reject = Json.parse(line.substring(line.indexOf('{')).getBytes(UTF_8));
      rejects.add(
          FilenameUtils.getName(reject.get("file").asText())
              + " "
              + reject.get("offset")
              + " "
              + reject.get("raw"));
    }
    Collections.sort(rejects);
    List<Long> counts =
        Stream.of(
                "/input/lines",
                "/input/accepted",
                "/input/rejected",
                "/input/blank",
                "/output/rows",
                "/metrics/json_bytes_read")
            .map(count -> record.at(count).asLong())
            .toList();
    return new Published(lines(storage, folder, record.at("/output/files")), counts, rejects);
  }

  static JsonNode record(Storage storage, String folder) throws IOException {
    return Json.parse(storage.read(storage.resolve(folder + "/_run.json")));
  }

  /** Each line after the name of its partition, sorted. */
  private static List<String> lines(Storage storage, String folder, JsonNode names)
      throws IOException {
    List<String> lines = new ArrayList<>();
    for (JsonNode name : names) {
      byte[] file = storage.read(storage.resolve(folder + "/" + name.asText()));
      (name.asText().endsWith(".parquet")
              ? parquetRows(file)
              : new String(file, UTF_8).lines().toList())
          .forEach(line -> lines.add(FilenameUtils.getPath(name.asText()) + line));
    }
    Collections.sort(lines);
    return lines;
  }

  /** As DuckDB reads them, in JSON. */
  private static List<String> parquetRows(byte[] file) throws IOException {
    Path copy = Files.write(Files.createTempFile(Shell.WORK, "published", ".parquet"), file);
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        PreparedStatement query =
            duckDb.prepareStatement(
                "SELECT to_json(stored)::VARCHAR FROM read_parquet(?) AS stored")) {
      query.setString(1, copy.toString());
      List<String> rows = new ArrayList<>();
      try (ResultSet result = query.executeQuery()) {
        while (result.next()) {
          rows.add(result.getString(1));
        }
      }
      return rows;
    } catch (SQLException failure) {
      throw new IOException(failure);
    }
  }

  @Override
  public String toString() {
    return "counts "
        + counts
        + ", "
        + rows.size()
        + " rows from "
        + rows.stream().limit(2).toList()
        + ", "
        + rejects.size()
        + " rejects";
  }
}
