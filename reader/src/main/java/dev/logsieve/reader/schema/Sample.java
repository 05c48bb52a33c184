package dev.logsieve.reader.schema;

import static java.util.Objects.requireNonNull;

import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Fingerprint;
import dev.logsieve.reader.files.InputFile;
import dev.logsieve.reader.files.Parallel;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.files.Unpacker;
import dev.logsieve.reader.json.Bytes;
import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.json.JsonSyntax;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.RejectReason;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.reader.records.JsonRecord;
import dev.logsieve.reader.records.RecordForm;
import dev.logsieve.reader.records.RecordFormat;
import dev.logsieve.reader.records.Records;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.commons.collections4.ListUtils;

/**
 * Reads all of an input that fits a budget of uncompressed bytes. Of a larger one it reads that
 * much, spread over the files and over each large plain file. The result does not depend on timing.
 */
final class Sample {
  /** Of an input that cannot fit, no more files than this are opened. */
  private static final int MOST_FILES = 1024;

  private static final long PLACES_IN_THE_BUDGET = 64;
  private static final long MOST_PIECES = 256;
  private static final int THREADS = 16;

  final InferredType fields;
  private final InferredType envelope;
  private final Field scannedEnvelope;
  private long lastEnvelope;
  long bytes;
  long records;
  long badRecords;
  String firstProblem = "";

  /** The number of bad records of each file that has any. One that cannot be read has very many. */
  final Map<InputFile, Long> badFiles = new HashMap<>();

  /** Whether it has every record of the input. */
  boolean isWhole;

  private final Map<InputFile, UserException> failures = new LinkedHashMap<>();
  private final Storage storage;
  private final RecordFormat format;

  private final LineScanner scanner = new LineScanner();

  /** The bytes that were read of each file that has more. */
  private final Map<InputFile, Long> unfinished = new LinkedHashMap<>();

  /**
   * A part of a file. It has the records that start in a range of its bytes to read, up to so many
   * uncompressed bytes.
   */
  private record Piece(InputFile file, long start, long end, long bytes) {}

  private Sample(Storage storage, RecordFormat format, TimeFormat times, long latestEpoch) {
    this.storage = storage;
    this.format = format;

    this.fields = InferredType.root(times, latestEpoch);
    this.envelope =
        fields.outsideField(
            RecordFormat.ENVELOPE,
            format.form() instanceof RecordForm.Named ? times.withoutPattern() : times);
    this.scannedEnvelope = scanner.root().child(RecordFormat.ENVELOPE);
  }

  static Sample of(
      Storage storage, List<InputFile> all, RecordFormat format, TimeFormat times, long budget)
      throws IOException {
    boolean cannotFit = all.stream().mapToLong(InputFile::bytes).sum() > budget;
    List<InputFile> files = InputFile.spread(all, cannotFit ? MOST_FILES : all.size());
    List<Piece> pieces = pieces(storage, files, budget);
    // Durations and codes can look like epochs, but mostly like ones far in the future.
    long latestEpoch =
        TimeUnit.MILLISECONDS.toMicros(all.stream().mapToLong(InputFile::modified).max().orElse(0))
            + TimeUnit.DAYS.toMicros(366);
    Sample whole = new Sample(storage, format, times, latestEpoch);
    Parallel.map(
            ListUtils.partition(pieces, pieces.size() / threads(pieces) + 1),
            some -> {
              Sample part = new Sample(storage, format, times, latestEpoch);
              for (Piece piece : some) {
                part.read(piece, 0);
              }
              return part;
            })
        .forEach(whole::absorb);
    // How far a file unpacks was only a guess, and a huge document can only be read from its start.
    if (!cannotFit || whole.bytes < budget / 2) {
      for (InputFile file : List.copyOf(whole.unfinished.keySet())) {
        if (whole.bytes < budget) {
          long before = requireNonNull(whole.unfinished.remove(file));
          whole.read(new Piece(file, 0, file.bytes(), before + budget - whole.bytes), before);
        }
      }
    }
    Optional<UserException> unreadable = UserException.together(whole.failures.values());
    if (unreadable.isPresent()) {
      throw unreadable.get();
    }
    whole.isWhole = !cannotFit && whole.unfinished.isEmpty();
    if (format.form().hasEnvelope() && whole.records > 0) {
      whole.fields.attach(whole.envelope, !whole.isWhole);
    }
    return whole;
  }

  /**
   * Many small pieces mostly wait for their storage. With large ones, more threads than cores would
   * only slow the JIT compiler.
   */
  private static int threads(List<Piece> pieces) {
    return pieces.size() > MOST_PIECES
        ? THREADS
        : Math.min(THREADS, Runtime.getRuntime().availableProcessors());
  }

  /** Small files are read whole, and the large ones get equal shares of what is left. */
  private static List<Piece> pieces(Storage storage, List<InputFile> files, long budget)
      throws IOException {
    long[] weights = files.stream().mapToLong(InputFile::weight).sorted().toArray();
    long left = budget;
    int small = 0;
    for (; small < weights.length && weights[small] <= left / (weights.length - small); small++) {
      left -= weights[small];
    }
    long share = small == weights.length ? Long.MAX_VALUE : left / (weights.length - small);
    double spare = small == weights.length ? (double) budget / Math.max(1, budget - left) : 1;
    List<Piece> pieces = new ArrayList<>();
    for (InputFile file : files) {
      long bytes = Math.min(file.weight(), share);
      long places = bytes * PLACES_IN_THE_BUDGET / budget + (file.bytes() > bytes ? 2 : 0);
      if (places < 2 || bytes < budget / MOST_PIECES || Unpacker.isPacked(storage, file)) {
        pieces.add(new Piece(file, 0, file.bytes(), (long) (bytes * spare)));
      } else {
        long size = (bytes + places - 1) / places;
        for (long place = 0; place < places; place++) {
          long start =
              file.bytes() > bytes ? (file.bytes() - size) * place / (places - 1) : size * place;
          pieces.add(new Piece(file, start, start + size, (long) (size * spare)));
        }
      }
    }
    return pieces;
  }

  /** Reads a piece, whose first {@code known} bytes were read before. */
  private void read(Piece piece, long known) throws IOException {
    InputFile file = piece.file;

    try (Unpacker contents =
        new Unpacker(
            storage, Split.of(file, file.start() + piece.start, file.start() + piece.end))) {
      Records source = Records.sampled(contents, format, scanner);
      boolean more = source.next();
      boolean any = more;
      for (;
          more && (source.bytesPassed() <= piece.bytes || source.record().count() == 1);
          more = source.next()) {
        if (source.bytesPassed() >= known) {
          observe(source);
          // Bad UTF-8 does not count, since a job rejects it only in the fields that it reads.
          if (source.record().problem() != null) {
            badFiles.merge(file, 1L, Long::sum);
          }
        }
      }
      long passed = any ? source.bytesPassed() : 0;
      bytes += Math.max(0, passed - known);
      if (more) {
        unfinished.putIfAbsent(file, piece.start == 0 ? passed : 0);
      }
    } catch (UserException unreadable) {
      // The scan of an incremental load finds that again, and holds the file back.
      if (file.progress().isEmpty()) {
        failures.putIfAbsent(file, unreadable);
      }
      badFiles.put(file, (long) Integer.MAX_VALUE);
    }
  }

  private void observe(Records source) {
    JsonRecord record = source.record();
    Rejection problem = record.problem();
    if (problem == null && !record.isBlank()) {
      fields.observe(record.bytes(), JsonSyntax.skipSpace(record.bytes(), record.start()));
      if (format.form().hasEnvelope() && scannedEnvelope.isPresent()) {
        observeEnvelope(record);
      }
      if (Bytes.isUtf8(record.bytes(), record.start(), record.end())) {
        records++;
      } else {
        problem = new Rejection(RejectReason.NOT_UTF8, "a value is not UTF-8");
      }
    }
    if (problem != null) {
      if (badRecords++ == 0) {
        firstProblem =
            (record.file() + ": " + problem.detail() + ". " + source.cause(problem))
                .stripTrailing();
      }
    }
  }

  /** Takes an envelope once for all its records, so that a key which is data occurs only once. */
  private void observeEnvelope(JsonRecord record) {
    long hash =
        Fingerprint.hash(
                record.bytes(),
                scannedEnvelope.start(),
                scannedEnvelope.end() - scannedEnvelope.start())
            + record.splitOffset();
    if (hash != lastEnvelope) {
      lastEnvelope = hash;
      envelope.observe(record.bytes(), scannedEnvelope.start());
    }
  }

  private void absorb(Sample later) {
    fields.absorb(later.fields);
    envelope.absorb(later.envelope);
    bytes += later.bytes;
    records += later.records;
    badRecords += later.badRecords;
    later.badFiles.forEach((file, count) -> badFiles.merge(file, count, Long::sum));
    firstProblem = firstProblem.isEmpty() ? later.firstProblem : firstProblem;
    later.failures.forEach(failures::putIfAbsent);
    later.unfinished.forEach(unfinished::putIfAbsent);
  }
}
