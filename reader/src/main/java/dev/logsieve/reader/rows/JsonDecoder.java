package dev.logsieve.reader.rows;

import dev.logsieve.reader.files.UsualCauses;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.records.JsonRecord;
import dev.logsieve.reader.records.Records;
import dev.logsieve.reader.scan.Counts;
import dev.logsieve.reader.scan.SplitAccount;
import dev.logsieve.reader.scan.SplitFormat;
import java.io.IOException;
import java.util.List;

/** Has every target accept or reject each record by itself. The record is scanned only once. */
public final class JsonDecoder implements SplitFormat.Decoder {
  private final Records records;
  private final JsonRecord record;
  private final LineScanner scanner;
  private final Target[] targets;
  private String file = "";

  /** One reader of the records, bound to the decoder's scanner, with its own account of them. */
  public record Target(Projection.Reader reader, SplitAccount account) {}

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
    if (!file.equals(records.name())) {
      file = records.name();
      for (Target target : targets) {
        target.account.enter(file);
      }
    }
    Rejection problem = record.problem();
    for (Target target : targets) {
      target.account.line();
      if (problem != null) {
        reject(target.account, problem);
      } else if (record.isBlank()) {
        target.account.blank();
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
    if (!account.keepsText()) {
      scanner.forgetNewKeys();
    }
    Slice raw = record.raw();
    account.reject(
        record.offset(),
        record.number(),
        record.length(),
        rejection,
        raw,
        () -> UsualCauses.ofJson(raw, rejection.reason()));
  }

  @Override
  public void finish() throws IOException {
    for (Target target : targets) {
      target.reader.finish(target.account);
      records.skipped().forEach(target.account::skipMember);
      target.account.tally(Counts.TEXT_BYTES, records.bytesPassed());
      target.account.sawFields(scanner.root());
    }
  }
}
