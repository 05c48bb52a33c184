package dev.logsieve.reader.rows;

import dev.logsieve.reader.files.Lines;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.UsualCauses;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.scan.SplitAccount;
import dev.logsieve.reader.scan.SplitFormat;
import java.io.IOException;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** JSON lines. Each line is blank, or is accepted and offered to the projection, or is rejected. */
public record JsonFormat(Projection projection) implements SplitFormat {
  @Override
  public StructType schema() {
    return projection.schema();
  }

  @Override
  public boolean suitsBatches() {
    return projection.suitsBatches();
  }

  @Override
  public Decoder open(Split split, Lines lines, SplitAccount account, Consumer<InternalRow> rows) {
    LineScanner scanner = new LineScanner();
    return new LineDecoder(lines, account, scanner, projection.bind(scanner, split, rows));
  }

  private record LineDecoder(
      Lines lines, SplitAccount account, LineScanner scanner, Projection.Reader reader)
      implements Decoder {

    @Override
    public void decode() throws IOException {
      account.line();
      byte[] bytes = lines.bytes();
      try {
        if (LineScanner.isBlank(bytes, lines.start()) && !lines.isTooLong()) {
          account.blank();
          return;
        }
        lines.endAt(scanner.scan(bytes, lines.start()));
        if (lines.isTooLong()) {
          throw lines.tooLong();
        }
        reader.read(lines);
        account.accept();
        reader.accept();
      } catch (Rejection rejection) {
        reject(rejection);
      }
    }

    private void reject(Rejection found) throws IOException {
      Rejection rejection = lines.isTooLong() ? lines.tooLong() : found;
      Slice raw = lines.raw();
      account.reject(
          lines.offset(),
          lines.number(),
          rejection,
          raw,
          () -> UsualCauses.ofJson(raw, rejection.reason()));
    }

    @Override
    public void finish() {
      reader.finish(account);
      account.sawFields(scanner.root());
    }
  }
}
