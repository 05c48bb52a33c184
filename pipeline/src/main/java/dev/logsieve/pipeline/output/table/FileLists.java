package dev.logsieve.pipeline.output.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logsieve.pipeline.output.record.LoadedFile;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.Secrets;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Parallel;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipException;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.SeekableInputStream;

/**
 * The stored list of the files that a table's incremental loads have read. Each load adds one part:
 * a file of JSON lines with only its own entries, and a {@link ListIndex} that names the part
 * before it. {@link ListPointer} says which part is the newest. A part stays after a rollback,
 * since that may be undone.
 *
 * <p>So that a long chain takes few reads, every {@link #BUNDLE}th index also has those since the
 * last such one.
 *
 * @param root the table's {@link RecordsFolder}
 * @param isOld whether the parts have format 1, and no index
 */
record FileLists(TableName name, TableFiles files, String root, boolean isOld) {
  static final String FOLDER = "loaded";
  private static final int BUNDLE = 64;
  private static final int BLOCK_ENTRIES = 1000;
  private static final String EXTENSION = ".jsonl.gz";

  static FileLists of(TableName name, Table table) {
    RecordsFolder records = new RecordsFolder(name, table);
    return new FileLists(name, TableFiles.of(table), records.path(), records.isOld());
  }

  String folder() {
    return root + "/" + FOLDER;
  }

  private String file(String list) {
    return folder() + "/" + list + EXTENSION;
  }

  /**
   * Spark does not read a folder whose name begins with an underscore, so a query sees only the
   * entries.
   */
  private String index(String list) {
    return folder() + "/_index/" + list + ".gz";
  }

  /**
   * A part is named by its place in the chain, and a random id. The empty name comes before the
   * first.
   */
  private static long number(String list) {
    return NumberUtils.toLong(StringUtils.substringBefore(list, "-"));
  }

  static String after(String list) {
    return String.format(Locale.ROOT, "%08d-%s", number(list) + 1, UUID.randomUUID());
  }

  boolean anyExists() {
    return files.list(folder()).findAny().isPresent();
  }

  /** The entries of one block that a search wants. */
  private record Wanted(String list, long offset, int length, BitSet places) {}

  /**
   * The entries that a search wants, of all parts up to {@code newest}, with the newest first. It
   * adds the parts' forms to {@code forms}.
   */
  List<LoadedFile> search(String newest, ListIndex.Search search, Set<String> forms)
      throws IOException {
    if (isOld) {
      return searchOld(newest, search);
    }
    List<Wanted> wanted = new ArrayList<>();
    forEachIndex(
        newest,
        index -> {
          forms.addAll(index.forms());
          index
              .blocks()
              .forEach(
                  block ->
                      wanted.add(
                          new Wanted(
                              index.list(), block.offset(), block.length(), block.find(search))));
          search.endOfPart();
        });
    wanted.removeIf(block -> block.places.isEmpty());
    return Parallel.map(wanted, block -> reading(file(block.list), () -> entries(block))).stream()
        .flatMap(List::stream)
        .toList();
  }

  private void forEachIndex(String newest, Consumer<ListIndex> action) {
    for (String next = newest; !next.isEmpty(); ) {
      String list = next;
      List<ListIndex> indexes = reading(index(list), () -> ListIndex.read(files.read(index(list))));
      indexes.forEach(action);
      next = indexes.get(indexes.size() - 1).previous();
    }
  }

  private List<LoadedFile> entries(Wanted block) throws IOException {
    try (SeekableInputStream stream = files.io().newInputFile(file(block.list)).newStream()) {
      stream.seek(block.offset);
      List<String> lines =
          ListLines.lines(new ByteArrayInputStream(stream.readNBytes(block.length)));
      List<LoadedFile> entries = new ArrayList<>();
      for (int place : block.places.stream().toArray()) {
        entries.add(ListLines.entry(ListLines.parse(lines.get(place))));
      }
      return entries;
    }
  }

  /** Throws unless every part up to this one can be read. */
  void verify(String newest) {
    if (isOld) {
      searchOld(newest, new ListIndex.ByPath(Set.of()));
    } else {
      forEachIndex(
          newest,
          index ->
              reading(
                  file(index.list()),
                  () -> ListLines.lines(new ByteArrayInputStream(files.read(file(index.list()))))));
    }
  }

  private <T> T reading(String file, IOSupplier<T> step) {
    try {
      return step.get();
    } catch (IOException | NotFoundException | IllegalArgumentException unreadable) {
      throw UserException.data(
          "Cannot read "
              + Secrets.mask(file)
              + ", a part of the list of the files that "
              + name
              + " has: "
              + Messages.printable(String.valueOf(unreadable.getMessage())),
          "Without it, a load could repeat rows, so nothing was loaded. Restore it from a backup."
              + " Or start a new list: run once with only the files that the table has as --input,"
              + " and name them all with --mark-loaded.");
    }
  }

  /** Stores a part that no commit names yet. */
  void write(String list, String previous, List<LoadedFile> entries) throws IOException {
    writePart(list, previous, entries, Instant.now().truncatedTo(ChronoUnit.MILLIS).toString());
    bundle(list);
  }

  /** The index is written last, so a part that has one is whole. */
  private void writePart(String list, String previous, List<LoadedFile> entries, String loadedAt)
      throws IOException {
    ByteArrayOutputStream stored = new ByteArrayOutputStream();
    List<ListIndex.Block> blocks = new ArrayList<>();
    for (List<LoadedFile> block :
        entries.isEmpty() ? List.of(entries) : ListUtils.partition(entries, BLOCK_ENTRIES)) {
      int offset = stored.size();
      try (Writer lines = new OutputStreamWriter(new GZIPOutputStream(stored), UTF_8)) {
        for (LoadedFile entry : block) {
          lines.write(ListLines.line(entry, loadedAt) + "\n");
        }
      }
      blocks.add(ListIndex.Block.of(offset, stored.size() - offset, block));
    }
    files.write(file(list), stored.toByteArray());
    files.write(
        index(list),
        new ListIndex(
                list,
                previous,
                entries.stream().map(entry -> entry.content().form()).distinct().toList(),
                blocks)
            .stored());
  }

  private void bundle(String list) throws IOException {
    if (number(list) % BUNDLE == 0) {
      ByteArrayOutputStream joined = new ByteArrayOutputStream();
      String next = list;
      do {
        byte[] stored = files.read(index(next));
        joined.write(stored);
        List<ListIndex> indexes = ListIndex.read(stored);
        next = indexes.get(indexes.size() - 1).previous();
      } while (number(next) % BUNDLE != 0 && files.exists(index(next)));
      files.write(index(list), joined.toByteArray());
    }
  }

  void delete(String list) {
    Stream.of(file(list), index(list)).filter(files::exists).forEach(files.io()::deleteFile);
  }

  /** A part in format 1. It has at least one entry. */
  private record OldPart(List<JsonNode> lines) {
    String field(String name) {
      return lines.get(0).required(name).asText();
    }
  }

  private OldPart readOld(String list) throws IOException {
    List<JsonNode> lines = new ArrayList<>();
    for (String line : ListLines.lines(new ByteArrayInputStream(files.read(file(list))))) {
      lines.add(ListLines.parse(line));
    }
    if (lines.isEmpty()) {
      throw new EOFException("it is empty");
    }
    return new OldPart(lines);
  }

  /** Only a dry run reads the old format, since any other run converts it first. */
  private List<LoadedFile> searchOld(String newest, ListIndex.Search search) {
    ListLines.FormatOne format = new ListLines.FormatOne();
    List<LoadedFile> found = new ArrayList<>();
    for (String next = newest; !next.isEmpty(); ) {
      String list = next;
      OldPart part = reading(file(list), () -> readOld(list));
      List<LoadedFile> entries = part.lines.stream().map(format::entry).toList();
      ListIndex.Block.of(0, 0, entries).find(search).stream()
          .mapToObj(entries::get)
          .forEach(found::add);
      search.endOfPart();
      next = part.field("previous");
    }
    return found;
  }

  /**
   * Stores each part of an old list under the same name, which the table's snapshots have. A
   * damaged part is only copied, and stops the loads that need it.
   */
  void convertFrom(FileLists old) throws IOException {
    List<String> lists =
        files
            .list(old.folder())
            .filter(file -> file.endsWith(EXTENSION) && !file.contains("/_bundles/"))
            .map(file -> StringUtils.removeEnd(FilenameUtils.getName(file), EXTENSION))
            .sorted(Comparator.reverseOrder())
            .toList();
    ListLines.FormatOne format = new ListLines.FormatOne();
    for (String list : lists) {
      try {
        OldPart part = old.readOld(list);
        List<LoadedFile> entries = part.lines.stream().map(format::entry).toList();
        if (!isWhole(list)) {
          writePart(list, part.field("previous"), entries, part.field("loaded_at"));
        }
      } catch (EOFException | ZipException damaged) {
        files.copy(old.file(list), folder() + "/_damaged/" + list + EXTENSION);
      }
    }
    for (String list : lists) {
      if (number(list) % BUNDLE == 0 && isWhole(list)) {
        bundle(list);
      }
    }
  }

  private boolean isWhole(String list) throws IOException {
    try {
      return files.exists(index(list)) && !ListIndex.read(files.read(index(list))).isEmpty();
    } catch (EOFException | ZipException halfWritten) {
      return false;
    }
  }
}
