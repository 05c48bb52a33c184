package dev.logsieve.pipeline.incremental;

import static dev.logsieve.pipeline.output.record.Beginning.HEAD_BYTES;
import static java.util.Objects.requireNonNull;

import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Content;
import dev.logsieve.reader.files.Entry;
import dev.logsieve.reader.files.Fingerprint;
import dev.logsieve.reader.files.InputFile;
import dev.logsieve.reader.files.Parallel;
import dev.logsieve.reader.files.Progress;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.files.Unpacker;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.records.JsonRecord;
import dev.logsieve.reader.records.Reached;
import dev.logsieve.reader.records.RecordForm;
import dev.logsieve.reader.records.RecordFormat;
import dev.logsieve.reader.records.Records;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;

/**
 * Reads, on the driver and in parallel, the parts of files by which their content is known.
 *
 * <p>The driver and the tasks open a file by its name many times, and a rotation may give that name
 * to another file meanwhile. So each file is sealed when it is first opened, and {@link #isSame} is
 * asked after the last reading.
 */
final class Prober {
  private final Storage storage;
  private final RecordFormat format;
  private final List<RecordForm> forms;
  private final Map<Path, Opened> opened = new ConcurrentHashMap<>();

  /** The files that could not be read. The results for such a file are missing or empty. */
  final Map<Path, UserException> failures = new ConcurrentHashMap<>();

  private final Set<Path> cut = ConcurrentHashMap.newKeySet();

  /** {@code seal} is the hash of the last stored bytes before the listed length. */
  private record Opened(List<Probe> probes, long seal) {
    boolean hasSameBytes(Opened other) {
      return seal == other.seal && stamps().equals(other.stamps());
    }

    private List<Long> stamps() {
      return probes.stream().map(Probe::stamp).toList();
    }
  }

  /** A step of reading one content. */
  interface Reading<T> {
    T read(Probe probe, Prefixes prefixes) throws IOException;
  }

  /** {@code earlierForms} are those that the table has been loaded with. */
  Prober(Storage storage, RecordFormat format, Set<String> earlierForms) {
    this.storage = storage;
    this.format = format;
    this.forms =
        Stream.concat(Stream.of(format.form()), earlierForms.stream().map(this::form))
            .distinct()
            .toList();
  }

  /** The name of the form that this run reads. */
  String form() {
    return format.form().toString();
  }

  /** A form that is not known is taken for this run's. */
  RecordForm form(String name) {
    return name.isEmpty() ? format.form() : RecordForm.parse(name);
  }

  private Unpacker open(InputFile file) throws IOException {
    return new Unpacker(storage, Split.whole(file.with(List.of(Progress.ALL))));
  }

  /** Notes a file's own fault, and then gives {@code instead}. */
  private <T> T noting(InputFile file, T instead, IOSupplier<T> work) throws IOException {
    try {
      return work.get();
    } catch (UserException problem) {
      failures.putIfAbsent(file.path(), problem);
      return instead;
    }
  }

  /**
   * One probe for a file, or one for each member of an archive. An archive that is cut short has
   * none yet.
   */
  List<Probe> probe(InputFile file) throws IOException {
    return noting(
        file,
        List.of(),
        () -> {
          if (!opened.containsKey(file.path())) {
            opened.put(file.path(), look(file));
          }
          return requireNonNull(opened.get(file.path())).probes;
        });
  }

  private Opened look(InputFile file) throws IOException {
    List<Probe> probes = new ArrayList<>();
    try (Unpacker contents = open(file)) {
      for (Content content = contents.next(); content != null; content = contents.next()) {
        probes.add(probe(file, probes.size(), content));
      }
      if (contents.wasCut() && (probes.isEmpty() || !probes.get(0).member().isEmpty())) {
        probes.clear();
      }
      noteCut(contents);
      boolean isKnownWhole =
          probes.size() == 1 && probes.get(0).isPlain() && probes.get(0).whole() != null;
      return new Opened(probes, isKnownWhole ? 0 : contents.hashOfLast(HEAD_BYTES));
    }
  }

  /** Whether any reading so far has found that the compressed bytes end too early. */
  boolean wasCut(InputFile file) {
    return cut.contains(file.path());
  }

  private void noteCut(Unpacker contents) {
    if (contents.wasCut()) {
      cut.add(contents.split().path());
    }
  }

  private Probe probe(InputFile file, int index, Content content) throws IOException {
    byte[] head = content.bytes().readNBytes(HEAD_BYTES);
    Map<String, Records.Opening> openings = new HashMap<>();
    for (RecordForm form : forms) {
      openings.put(form.toString(), Records.opening(head, form));
    }
    boolean isWhole = head.length < HEAD_BYTES;
    return new Probe(
        file,
        index,
        StringUtils.removeStart(content.name(), Storage.display(file.path())),
        content.isPlain(),
        Map.copyOf(openings),
        isWhole ? 0 : Fingerprint.hash(head, 0, HEAD_BYTES),
        isWhole
            ? new Prefixes(Content.whole("", new ByteArrayInputStream(head)), 0).whole()
            : null);
  }

  /** Whether the name still has the bytes that were listed. More may have been appended. */
  boolean isSame(InputFile file) throws IOException {
    Optional<Entry> now = storage.entry(file.path());
    if (now.filter(entry -> entry.length() == file.length() && entry.modified() == file.modified())
        .isPresent()) {
      return true;
    }
    Opened before = opened.get(file.path());
    try {
      return before != null && before.hasSameBytes(look(file));
    } catch (UserException goneOrShorter) {
      return false;
    }
  }

  /** Reads each of some contents, with one pass over each file. */
  <T> Map<Probe, T> read(Collection<Probe> probes, Reading<T> reading) throws IOException {
    return byFile(probes, ofOneFile -> readOneFile(ofOneFile, reading));
  }

  private <T> Map<Probe, T> byFile(
      Collection<Probe> probes, IOFunction<List<Probe>, Map<Probe, T>> work) throws IOException {
    Map<Probe, T> results = new ConcurrentHashMap<>();
    Parallel.forEach(
        probes.stream().collect(Collectors.groupingBy(probe -> probe.file().path())).values(),
        ofOneFile ->
            results.putAll(noting(ofOneFile.get(0).file(), Map.of(), () -> work.apply(ofOneFile))));
    return results;
  }

  private <T> Map<Probe, T> readOneFile(List<Probe> probes, Reading<T> reading) throws IOException {
    Map<Probe, T> results = new HashMap<>();
    Map<Integer, Probe> wanted =
        probes.stream().collect(Collectors.toMap(Probe::index, probe -> probe));
    try (Unpacker contents = open(probes.get(0).file())) {
      for (int index = 0; !wanted.isEmpty(); index++) {
        Content content = contents.next();
        Probe probe = wanted.remove(index);
        if (content == null) {
          throw replaced(probes.get(0).file());
        }
        if (probe != null) {
          try (Prefixes prefixes = new Prefixes(content, probe.file().length())) {
            results.put(probe, reading.read(probe, prefixes));
          }
        }
      }
      noteCut(contents);
    }
    return results;
  }

  static UserException replaced(InputFile file) {
    return UserException.environment(
        Storage.display(file.path()) + " was replaced during the run.", "Run again.");
  }

  /**
   * Reads the records of some contents in a form, with one pass over each file. Returns how far
   * each content got, unless its visitor stopped early.
   *
   * @param visitors each is shown the records of one content, and returns whether it wants more
   */
  Map<Probe, Reached> readRecords(Map<Probe, Predicate<JsonRecord>> visitors, RecordForm form)
      throws IOException {
    return byFile(visitors.keySet(), probes -> readRecords(probes, visitors, format.with(form)));
  }

  private Map<Probe, Reached> readRecords(
      List<Probe> probes, Map<Probe, Predicate<JsonRecord>> visitors, RecordFormat chosen)
      throws IOException {
    InputFile file = probes.get(0).file();
    List<Probe> all = probe(file);
    Set<Probe> wanted = Set.copyOf(probes);
    // A record then names its member by its id.
    List<Progress> progress =
        all.stream()
            .map(
                probe ->
                    wanted.contains(probe)
                        ? Progress.none(String.valueOf(probe.index()))
                        : Progress.ALL)
            .toList();
    try (Unpacker contents = new Unpacker(storage, Split.whole(file.with(progress)))) {
      Records records = new Records(contents, chosen, new LineScanner());
      while (records.next()) {
        Probe probe = all.get(Integer.parseInt(records.record().source()));
        if (!requireNonNull(visitors.get(probe)).test(records.record()) && all.size() == 1) {
          return Map.of();
        }
      }
      noteCut(contents);
      return records.reached().stream()
          .collect(Collectors.toMap(each -> all.get(each.content()), each -> each));
    }
  }

  /** How far some contents get when they are read to their end in this run's form. */
  Map<Probe, Reached> readAllRecords(Collection<Probe> probes) throws IOException {
    return readRecords(
        probes.stream().collect(Collectors.toMap(probe -> probe, probe -> record -> true)),
        format.form());
  }

  /**
   * The fingerprints of what counts as loaded of some contents, after readings that began at {@code
   * before}.
   */
  Map<Probe, Fingerprint> loaded(Map<Probe, Reached> reached, Function<Probe, Progress> before)
      throws IOException {
    Map<Probe, Fingerprint> known = new HashMap<>();
    reached.forEach(
        (probe, own) ->
            Optional.ofNullable(own.fingerprint()).ifPresent(found -> known.put(probe, found)));
    known.putAll(
        read(
            reached.keySet().stream().filter(probe -> !known.containsKey(probe)).toList(),
            (probe, prefixes) -> {
              Reached own = requireNonNull(reached.get(probe));
              return prefixes.upTo(
                  own.limit(before.apply(probe)),
                  own.bracketsFrom(before.apply(probe), format.form()));
            }));
    return known;
  }

  /**
   * Reads a file up to its first new record. Returns how far each content got, or nothing if there
   * is such a record.
   */
  Optional<List<Reached>> readUnlessNewRecord(InputFile file) throws IOException {
    return noting(file, Optional.of(List.of()), () -> readToNewRecord(file));
  }

  private Optional<List<Reached>> readToNewRecord(InputFile file) throws IOException {
    try (Unpacker contents = new Unpacker(storage, Split.of(file, file.start(), file.length()))) {
      Records records = new Records(contents, format, new LineScanner());
      while (records.next()) {
        if (!records.record().isBlank()) {
          return Optional.empty();
        }
      }
      return Optional.of(records.reached());
    }
  }
}
