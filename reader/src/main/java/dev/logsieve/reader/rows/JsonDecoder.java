package dev.logsieve.reader.rows;

import static java.util.Objects.requireNonNull;

import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.records.JsonRecord;
import dev.logsieve.reader.records.RecordFormat;
import dev.logsieve.reader.records.Records;
import dev.logsieve.reader.scan.Counts;
import dev.logsieve.reader.scan.SplitAccount;
import dev.logsieve.reader.scan.SplitFormat;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;

/** Has every target accept or reject each record by itself. The record is scanned only once. */
public final class JsonDecoder implements SplitFormat.Decoder {
  private final Records records;
  private final JsonRecord record;
  private final LineScanner scanner;
  private final Target[] targets;
  private String file = "";
  private long textsBeforeObjects;

  /** One reader of the records, bound to the decoder's scanner, with its own account of them. */
  public record Target(Projection.Reader reader, SplitAccount account, boolean readsEnvelope) {
    /** Asks the scanner for the projection's fields. */
    public static Target bind(
        Projection projection,
        Projection.Task task,
        LineScanner scanner,
        Split split,
        SplitAccount account,
        Consumer<InternalRow> rows) {
      return new Target(
          task.bind(scanner, split, rows),
          account,
          projection.fields().stream()
              .anyMatch(field -> field.keys().get(0).equals(RecordFormat.ENVELOPE)));
    }
  }

  public JsonDecoder(Records records, LineScanner scanner, List<Target> targets) {
    this.records = records;
    this.record = records.record();
    this.scanner = scanner;
    this.targets = targets.toArray(Target[]::new);
  }

  @Override
  public boolean decodeNext() throws IOException {
    if (!records.next()) {
      return false;
    }
    if (!file.equals(record.file())) {
      file = record.file();
      for (Target target : targets) {
        target.account.enter(file, record.source());
      }
    }
    Rejection problem = record.problem();
    textsBeforeObjects += record.isTextBeforeObject() ? 1 : 0;
    for (Target target : targets) {
      target.account.line();
      if (problem != null) {
        reject(target.account, problem);
      } else if (record.isBlank()) {
        target.account.blank();
      } else if (target.readsEnvelope && record.envelopeProblem() != null) {
        reject(target.account, requireNonNull(record.envelopeProblem()));
      } else {
        offer(target);
      }
    }
    return true;
  }

  private void offer(Target target) throws IOException {
    try {
      target.reader.read(record);
      target.account.accept();
    } catch (Rejection rejection) {
      reject(target.account, rejection);
    }
  }

  private void reject(SplitAccount account, Rejection rejection) throws IOException {
    boolean mayQuote =
        account.keepsText()
            && Stream.of(targets).allMatch(target -> target.reader.mayQuote(record.raw()));
    if (!mayQuote) {
      scanner.forgetNewKeys();
    }
    account.reject(
        record.offset(),
        record.number(),
        record.length(),
        rejection,
        record.raw(),
        () -> records.cause(rejection),
        mayQuote);
  }

  @Override
  public void finish() throws IOException {
    for (Target target : targets) {
      target.reader.finish(target.account);
      records.skipped().forEach(target.account::skipMember);
      target.account.reach(records.reached());
      target.account.tally(Counts.TEXT_BYTES, records.bytesPassed());
      target.account.tally(Counts.TEXTS_BEFORE_OBJECTS, textsBeforeObjects);
      target.account.sawFields(scanner.root());
    }
  }
}
