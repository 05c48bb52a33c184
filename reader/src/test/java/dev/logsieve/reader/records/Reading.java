package dev.logsieve.reader.records;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.reader.files.Content;
import dev.logsieve.reader.files.LineLimit;
import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.json.JsonText;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.Slice;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOFunction;

/** What the framing makes of some bytes, read in splits and in short reads. */
record Reading(List<Reading.Found> records, long bytesPassed) {
  /**
   * {@code outcome} is spelt as in {@link RandomLog#expected}, and {@code envelope} is what a job
   * that reads it would get.
   */
  record Found(long offset, long length, String raw, String outcome, String envelope) {}

  static Reading whole(String form, int limit, byte[] file) throws IOException {
    return of(form, limit, file, () -> file.length, () -> 1 << 16);
  }

  static Reading inRandomSplits(String form, int limit, byte[] file, Random random)
      throws IOException {
    int longest = 1 + file.length / 40 + random.nextInt(600);
    return of(form, limit, file, () -> 1 + random.nextInt(longest), () -> 1 + random.nextInt(900));
  }

  private static Reading of(
      String form, int limit, byte[] file, IntSupplier splitSize, IntSupplier readSize)
      throws IOException {
    RecordFormat format =
        new RecordFormat(RecordForm.parse(form), null, new LineLimit(limit, "the limit"), "", "");
    IOFunction<Long, InputStream> open =
        offset ->
            new ByteArrayInputStream(file, offset.intValue(), file.length) {
              @Override
              public synchronized int read(byte[] target, int start, int length) {
                return super.read(target, start, Math.min(length, readSize.getAsInt()));
              }
            };
    List<Found> found = new ArrayList<>();
    long passed = 0;
    for (long start = 0, end; start < file.length; start = end) {
      end = Math.min(file.length, start + splitSize.getAsInt());
      LineScanner scanner = new LineScanner();
      Field id = scanner.root().child("id");
      List<Field> tags =
          Stream.of("tag", "stream", "prefix")
              .map(scanner.root().child(RecordFormat.ENVELOPE)::child)
              .toList();
      JsonRecord record = new JsonRecord(scanner, format, (level, offset) -> open.apply(offset));
      Framing framing =
          format.frame(
              new Content("", open.apply(Content.openingOffset(start)), start, end, open), record);
      while (framing.next()) {
        assertThat(record.splitOffset()).isBetween(start, end - 1);
        found.add(describe(record, id, tags));
      }
      passed += framing.bytesPassed();
    }
    return new Reading(found, passed);
  }

  private static Found describe(JsonRecord record, Field id, List<Field> tags) {
    String raw = new String(record.raw().copy(), ISO_8859_1);
    if (record.isBlank() || record.problem() != null) {
      return new Found(
          record.offset(),
          record.length(),
          raw,
          record.problem() == null ? "blank" : record.problem().reason().label(),
          "");
    }
    assertThat(new Slice().set(record.bytes(), record.start(), record.end()).toString())
        .doesNotContain("\n");
    String envelope =
        record.envelopeProblem() != null
            ? "!" + record.envelopeProblem().reason().label()
            : tags.stream()
                .filter(Field::isPresent)
                .map(tag -> "@" + text(record, tag))
                .collect(joining());
    return new Found(
        record.offset(),
        record.length(),
        raw,
        id.isPresent() ? text(record, id) : "no id",
        envelope);
  }

  private static String text(JsonRecord record, Field field) {
    return record.bytes()[field.start()] == '"'
        ? new JsonText().unescape(record.bytes(), field.start(), field.end()).toString()
        : new String(record.bytes(), field.start(), field.end() - field.start(), ISO_8859_1);
  }
}
