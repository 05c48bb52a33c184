package dev.logsieve.table;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.pipeline.incremental.Increment;
import dev.logsieve.pipeline.incremental.Repairs;
import dev.logsieve.pipeline.output.record.Beginning;
import dev.logsieve.pipeline.output.record.FileList;
import dev.logsieve.pipeline.output.record.LoadedFile;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.InputFile;
import dev.logsieve.reader.files.LineLimit;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.files.Unpacker;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.records.JsonRecord;
import dev.logsieve.reader.records.Reached;
import dev.logsieve.reader.records.RecordForm;
import dev.logsieve.reader.records.RecordFormat;
import dev.logsieve.reader.records.Records;
import dev.logsieve.reader.rows.FolderColumns;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.apache.commons.io.function.IORunnable;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the model on the planning of loads and the reader alone, which is quick enough for many
 * seeds.
 */
class IncrementModelTest {
  private static final Pattern NUMBER = Pattern.compile("\"n\":(\\d+)");
  private static final Storage STORAGE = Storage.configured(Map.of());

  @TempDir Path folder;

  private record Row(int number, String id) {}

  /** A table and its list, in memory. */
  private final class Table implements LandingModel.Target, FileList {
    private final Random random;
    private List<Row> rows = new ArrayList<>();

    /** The newest first. */
    private List<List<LoadedFile>> parts = new ArrayList<>();

    Table(long seed) {
      random = new Random(seed);
    }

    @Override
    public Set<String> load(LandingModel.Load load, IORunnable meanwhile) throws IOException {
      int moment = random.nextInt(3);
      RecordFormat format =
          new RecordFormat(RecordForm.parse(load.form()), null, new LineLimit(1 << 20, ""), "", "");
      FileListing listing = FileListing.ofLanding(STORAGE, List.of(folder.toString()), "");
      Repairs repairs = Repairs.of(STORAGE, listing, load.reload(), load.mark());
      FolderColumns columns =
          FolderColumns.parse(load.hasFolderColumn() ? "host STRING" : "", ZoneOffset.UTC);
      if (moment == 0) {
        meanwhile.run();
      }
      Increment increment = new Increment(STORAGE, listing, format, columns, this, repairs);
      if (moment == 1) {
        meanwhile.run();
      }
      increment.dropFilesWithNoRecord(false);
      if (moment == 2) {
        meanwhile.run();
      }
      while (!attempt(increment, format)) {
        increment.dropFilesWithNoRecord(false);
      }
      return increment.heldBack().keySet();
    }

    private boolean attempt(Increment increment, RecordFormat format) throws IOException {
      List<Row> added = new ArrayList<>();
      Map<Integer, List<Reached>> reached = new HashMap<>();
      for (InputFile file : increment.files()) {
        try {
          reached.put(reached.size(), scan(file, format, added));
        } catch (UserException bad) {
          assertThat(increment.setAside(Map.of(file.path(), bad))).isTrue();
          return false;
        }
      }
      increment.scanned(reached, added.stream().collect(groupingBy(Row::id, counting())));
      try {
        parts.add(0, increment.entries());
      } catch (UserException replaced) {
        assertThat(increment.setAsideUnreadable()).isTrue();
        return false;
      }
      increment
          .replacedContents()
          .forEach(entry -> rows.removeIf(row -> row.id.equals(entry.content().id())));
      rows.addAll(added);
      return true;
    }

    private List<Reached> scan(InputFile file, RecordFormat format, List<Row> added)
        throws IOException {
      try (Unpacker contents = new Unpacker(STORAGE, Split.of(file, file.start(), file.length()))) {
        Records records = new Records(contents, format, new LineScanner());
        while (records.next()) {
          JsonRecord record = records.record();
          if (record.problem() != null) {
            throw UserException.data("A reject: " + record.raw(), "");
          }
          Matcher number = NUMBER.matcher(record.raw().toString());
          if (number.find()) {
            added.add(new Row(Integer.parseInt(number.group(1)), record.source()));
          }
        }
        return records.reached();
      }
    }

    @Override
    public List<Integer> numbers() {
      return rows.stream().map(Row::number).toList();
    }

    @Override
    public void delete(int number) {
      rows.removeIf(row -> row.number == number);
    }

    @Override
    public Executable rollback() {
      List<Row> oldRows = List.copyOf(rows);
      List<List<LoadedFile>> oldParts = List.copyOf(parts);
      return () -> {
        rows = new ArrayList<>(oldRows);
        parts = new ArrayList<>(oldParts);
      };
    }

    @Override
    public Set<String> forms() {
      return parts.stream()
          .flatMap(List::stream)
          .map(entry -> entry.content().form())
          .collect(toSet());
    }

    @Override
    public List<LoadedFile> byPath(Set<String> paths) {
      Set<String> wanted = new HashSet<>(paths);
      return parts.stream()
          .flatMap(List::stream)
          .filter(entry -> !entry.isHeld() && wanted.remove(entry.path()))
          .toList();
    }

    @Override
    public List<LoadedFile> contents(Set<Long> keys, Collection<Beginning> beginnings) {
      return parts.stream().flatMap(List::stream).filter(entry -> !entry.isCopy()).toList();
    }

    @Override
    public boolean replaceLostList() {
      return false;
    }

    @Override
    public boolean exists() {
      return true;
    }
  }

  static LongStream seeds() {
    return LongStream.range(
        Long.getLong("logsieve.first-seed", 0), Long.getLong("logsieve.quick-seeds", 70));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theTableHasEachRecordOnce(long seed) throws Throwable {
    new LandingModel(folder, new Table(seed), seed).run(80, Map.of());
  }
}
