package dev.logsieve.reader.rows;

import dev.logsieve.reader.files.Lines;
import dev.logsieve.reader.files.UsualCauses;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.scan.Counts;
import dev.logsieve.reader.scan.SplitAccount;
import dev.logsieve.reader.scan.SplitFormat;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Scans each line once, and has every target accept or reject it by itself. */
public final class JsonDecoder implements SplitFormat.Decoder {
  private final Lines lines;
  private final LineScanner scanner;
  private final Target[] targets;

  /** One reader of the lines, bound to the decoder's scanner, with its own account of them. */
  public record Target(Projection.Reader reader, SplitAccount account) {}

  public JsonDecoder(Lines lines, LineScanner scanner, List<Target> targets) {
    this.lines = lines;
    this.scanner = scanner;
    this.targets = targets.toArray(Target[]::new);
  }

  @Override
  public void decode() throws IOException {
    byte[] bytes = lines.bytes();
    boolean blank = LineScanner.isBlank(bytes, lines.start()) && !lines.isTooLong();
    Rejection malformed = blank ? null : scan(bytes);
    for (Target target : targets) {
      target.account.line();
      if (blank) {
        target.account.blank();
      } else if (malformed != null) {
        reject(target.account, malformed);
      } else {
        offer(target);
      }
    }
  }

  private @Nullable Rejection scan(byte[] bytes) {
    try {
      lines.endAt(scanner.scan(bytes, lines.start()));
      return lines.isTooLong() ? lines.tooLong() : null;
    } catch (Rejection rejection) {
      return lines.isTooLong() ? lines.tooLong() : rejection;
    }
  }

  private void offer(Target target) throws IOException {
    try {
      target.reader.read(lines);
      target.account.accept();
    } catch (Rejection rejection) {
      reject(target.account, rejection);
    }
  }

  private void reject(SplitAccount account, Rejection rejection) throws IOException {
    if (!account.keepsText()) {
      scanner.forgetNewKeys();
    }
    Slice raw = lines.raw();
    account.reject(
        lines.offset(),
        lines.number(),
        lines.length(),
        rejection,
        raw,
        () -> UsualCauses.ofJson(raw, rejection.reason()));
  }

  @Override
  public void finish() throws IOException {
    for (Target target : targets) {
      target.reader.finish(target.account);
      target.account.tally(Counts.TEXT_BYTES, lines.bytesPassed());
      target.account.sawFields(scanner.root());
    }
  }
}
