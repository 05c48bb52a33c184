package dev.logsieve.pipeline.incremental;

import static dev.logsieve.pipeline.output.record.LoadedFile.Beginning.HEAD_BYTES;
import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.output.record.LoadedFile;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Content;
import dev.logsieve.reader.files.Fingerprint;
import dev.logsieve.reader.files.InputFile;
import dev.logsieve.reader.files.Parallel;
import dev.logsieve.reader.files.Progress;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.files.Unpacker;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.records.Reached;
import dev.logsieve.reader.records.RecordFormat;
import dev.logsieve.reader.records.Records;
import dev.logsieve.reader.rows.FolderColumns;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PushbackInputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Reads, on the driver and in parallel, the parts of files by which their content is known. */
final class Prober {
  private final Storage storage;
  private final RecordFormat format;
  private final FolderColumns folders;

  /** The jobs of a run mostly ask for the same files. */
  private final Map<Path, List<Probe>> probed = new ConcurrentHashMap<>();

  /** The files that could not be read. The results for such a file are missing or empty. */
  final Map<Path, UserException> failures = new ConcurrentHashMap<>();

  Prober(Storage storage, RecordFormat format, FolderColumns folders) {
    this.storage = storage;
    this.format = format;
    this.folders = folders;
  }

  /** A step of reading one content. */
  interface Reading<T> {
    T read(Probe probe, Prefixes prefixes) throws IOException;
  }

  private Unpacker open(InputFile file) throws IOException {
    return new Unpacker(storage, Split.whole(file.with(List.of(Progress.NONE))));
  }

  /**
   * One for each file, or for each member of an archive. An archive that is cut short has none yet.
   */
  List<List<Probe>> probe(List<InputFile> files) throws IOException {
    return Parallel.map(
        files,
        file ->
            probed.containsKey(file.path())
                ? requireNonNull(probed.get(file.path()))
                : noting(file, List.<Probe>of(), () -> probe(file)));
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

  /** Whether a file has been removed, replaced or written to since it was listed. */
  boolean hasChanged(InputFile file) throws IOException {
    return storage
        .entry(file.path())
        .filter(now -> now.length() == file.length() && now.modified() == file.modified())
        .isEmpty();
  }

  private List<Probe> probe(InputFile file) throws IOException {
    List<Probe> probes = new ArrayList<>();
    String values = folders.describe(file.path().getParent());
    try (Unpacker contents = open(file)) {
      for (Content content = contents.next(); content != null; content = contents.next()) {
        byte[] head = content.bytes().readNBytes(HEAD_BYTES);
        probes.add(
            new Probe(
                file,
                probes.size(),
                StringUtils.removeStart(content.name(), Storage.display(file.path())),
                content.isPlain(),
                new LoadedFile.Beginning(
                    values, Records.hashOfFirst(head, format.form()), headHash(head)),
                whole(head)));
      }
      if (contents.wasCut() && (probes.isEmpty() || !probes.get(0).member().isEmpty())) {
        probes.clear();
      }
    }
    probed.put(file.path(), probes);
    return probes;
  }

  private static long headHash(byte[] head) {
    return head.length < HEAD_BYTES ? 0 : Fingerprint.hash(head, 0, HEAD_BYTES);
  }

  private static @Nullable Fingerprint whole(byte[] head) throws IOException {
    return head.length < HEAD_BYTES
        ? new Prefixes(Content.whole("", new ByteArrayInputStream(head)), 0).upTo(HEAD_BYTES)
        : null;
  }

  /** Reads each of some contents, with one pass over each file. */
  <T> Map<Probe, T> read(Collection<Probe> probes, Reading<T> reading) throws IOException {
    Map<Probe, T> results = new ConcurrentHashMap<>();
    Parallel.forEach(
        probes.stream().collect(Collectors.groupingBy(probe -> probe.file().path())).values(),
        ofOneFile ->
            results.putAll(
                noting(ofOneFile.get(0).file(), Map.of(), () -> readOneFile(ofOneFile, reading))));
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
          throw replaced(probes.get(0));
        }
        if (probe != null) {
          results.put(probe, read(content, probe, reading));
        }
      }
    }
    return results;
  }

  /**
   * It first checks that the name still has the same content, which a rotation during the run would
   * change.
   */
  private static <T> T read(Content content, Probe probe, Reading<T> reading) throws IOException {
    PushbackInputStream bytes = new PushbackInputStream(content.bytes(), HEAD_BYTES);
    byte[] head = bytes.readNBytes(HEAD_BYTES);
    bytes.unread(head);
    if (headHash(head) != probe.beginning().head() || !Objects.equals(whole(head), probe.whole())) {
      throw replaced(probe);
    }
    try (Prefixes prefixes = new Prefixes(content.with(bytes), probe.file().length())) {
      return reading.read(probe, prefixes);
    }
  }

  private static UserException replaced(Probe probe) {
    return UserException.environment(probe.name() + " was replaced during the run.", "Run again.");
  }

  /**
   * Whether a file ends in the middle of a record or of its compression, before this many unpacked
   * bytes.
   */
  boolean isCutBefore(InputFile file, long length) throws IOException {
    return noting(file, false, () -> endsInACut(file, length));
  }

  private boolean endsInACut(InputFile file, long length) throws IOException {
    try (Unpacker contents = open(file)) {
      Records records = new Records(contents, format, new LineScanner());
      while (records.next()) {
        if (records.bytesPassed() >= length) {
          return false;
        }
      }
      return records.reached().stream().anyMatch(Reached::isWaiting);
    }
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
