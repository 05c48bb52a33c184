package dev.logsieve.pipeline.output.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.output.record.LoadedFile;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.Secrets;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Fingerprint;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.NotFoundException;

/**
 * The stored list of the files that a table's incremental loads have read. Each load adds one file
 * of JSON lines, with only its own entries and the name of the file before it. {@link ListPointer}
 * says which file is the newest.
 *
 * <p>So that a long chain takes few reads, every {@link #BUNDLE}th load also stores the files since
 * the last such load as one.
 */
record FileLists(TableName name, Table table) {
  private static final int FORMAT = 1;
  private static final int BUNDLE = 64;
  private static final String ENDING = ".jsonl.gz";
  private static final ObjectMapper JSON = new ObjectMapper();

  String folder() {
    return Loads.root(table) + "/loaded";
  }

  private String file(String list) {
    return folder() + "/" + list + ENDING;
  }

  /**
   * Spark does not read a folder whose name begins with an underscore, so a query sees each entry
   * once.
   */
  private String bundle(String list) {
    return folder() + "/_bundles/" + list + ENDING;
  }

  /**
   * A list is named by its place in the chain, and a random id. The empty name comes before the
   * first.
   */
  private static long number(String list) {
    return NumberUtils.toLong(StringUtils.substringBefore(list, "-"));
  }

  static String after(String list) {
    return String.format(Locale.ROOT, "%08d-%s", number(list) + 1, UUID.randomUUID());
  }

  boolean anyExists() {
    return TableFiles.of(table).list(folder()).findAny().isPresent();
  }

  /** All entries up to a list, with the newest first. */
  List<LoadedFile> read(String newest) {
    List<LoadedFile> entries = new ArrayList<>();
    for (String list = newest; !list.isEmpty(); ) {
      String file = number(list) % BUNDLE == 0 ? bundle(list) : file(list);
      try {
        String previous = parse(TableFiles.of(table).read(file), entries);
        if (number(previous) >= number(list)) {
          throw new IOException("it does not lead to an earlier list");
        }
        list = previous;
      } catch (IOException | NotFoundException | IllegalArgumentException unreadable) {
        throw UserException.data(
            "Cannot read "
                + Secrets.mask(file)
                + ", a part of the list of the files that "
                + name
                + " has: "
                + Messages.printable(String.valueOf(unreadable.getMessage())),
            "Without it, a load could repeat rows, so nothing was loaded. Restore it from a backup,"
                + " or load a new table.");
      }
    }
    return entries;
  }

  /** Returns the name of the list before the last of these entries. */
  private static String parse(byte[] stored, List<LoadedFile> entries) throws IOException {
    String previous = null;
    try (MappingIterator<JsonNode> lines =
        JSON.readerFor(JsonNode.class)
            .readValues(new GZIPInputStream(new ByteArrayInputStream(stored), 1 << 16))) {
      while (lines.hasNextValue()) {
        JsonNode line = lines.nextValue();
        if (line.required("format").asInt() != FORMAT) {
          throw new IOException("it has format " + line.get("format") + ", from a later logsieve");
        }
        previous = line.required("previous").asText();
        entries.add(
            new LoadedFile(
                line.required("path").asText(),
                line.required("member").asText(),
                line.required("size").asLong(),
                line.required("modified_ms").asLong(),
                new LoadedFile.Beginning(
                    line.required("folder_columns").asText().intern(),
                    line.required("first_record_hash").asLong(),
                    line.required("head_hash").asLong()),
                LoadedFile.Status.valueOf(
                    line.required("status").asText().toUpperCase(Locale.ROOT)),
                line.required("waiting").asBoolean(),
                line.required("resume").asLong(),
                new Fingerprint(
                    line.required("loaded_bytes").asLong(),
                    line.required("end_hash").asLong(),
                    line.required("tail_hash").asLong())));
      }
    }
    if (previous == null) {
      throw new IOException("it is empty");
    }
    return previous;
  }

  /** Stores a list that no commit names yet. It must have an entry. */
  void write(String list, String previous, List<LoadedFile> entries) throws IOException {
    String now = Instant.now().truncatedTo(ChronoUnit.MILLIS).toString();
    ByteArrayOutputStream stored = new ByteArrayOutputStream();
    try (Writer lines = new OutputStreamWriter(new GZIPOutputStream(stored), UTF_8)) {
      for (LoadedFile entry : entries) {
        ObjectNode line =
            JSON.createObjectNode()
                .put("format", FORMAT)
                .put("previous", previous)
                .put("loaded_at", now)
                .put("path", entry.path())
                .put("member", entry.member())
                .put("status", Messages.label(entry.status()))
                .put("waiting", entry.isWaiting())
                .put("loaded_bytes", entry.loaded().length())
                .put("size", entry.size())
                .put("modified_ms", entry.modified())
                .put("folder_columns", entry.beginning().folderColumns())
                .put("first_record_hash", entry.beginning().firstRecord())
                .put("head_hash", entry.beginning().head())
                .put("end_hash", entry.loaded().end())
                .put("tail_hash", entry.loaded().tail())
                .put("resume", entry.resume());
        lines.write(line + "\n");
      }
    }
    TableFiles files = TableFiles.of(table);
    files.write(file(list), stored.toByteArray());
    if (number(list) % BUNDLE == 0) {
      // Gzip files can be joined as they are.
      for (String earlier = previous; number(earlier) % BUNDLE != 0; ) {
        byte[] part = files.read(file(earlier));
        stored.write(part);
        earlier = parse(part, new ArrayList<>());
      }
      files.write(bundle(list), stored.toByteArray());
    }
  }

  void delete(String list) {
    TableFiles files = TableFiles.of(table);
    Stream.of(file(list), bundle(list)).filter(files::exists).forEach(files.io()::deleteFile);
  }

  /**
   * The lists of killed runs and of loads that were rolled back, which committing this list makes
   * useless. They must be found before that commit, since later lists may follow it at once.
   */
  List<String> rivalsOf(String list) {
    return TableFiles.of(table)
        .list(folder())
        .map(file -> StringUtils.removeEnd(FilenameUtils.getName(file), ENDING))
        .filter(other -> number(other) >= number(list) && !other.equals(list))
        .distinct()
        .toList();
  }
}
