package dev.logsieve.reader.rows;

import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Unpacker;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.records.RecordFormat;
import dev.logsieve.reader.records.Records;
import dev.logsieve.reader.scan.SplitAccount;
import dev.logsieve.reader.scan.SplitFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** JSON records. Each is blank, or is accepted and offered to the projection, or is rejected. */
public record JsonFormat(Projection projection, RecordFormat format) implements SplitFormat {
  @Override
  public StructType schema() {
    return projection.schema();
  }

  @Override
  public Decoders openTask() {
    Projection.Task task = projection.openTask();
    return new Decoders() {
      @Override
      public Decoder open(
          Split split, Unpacker contents, SplitAccount account, Consumer<InternalRow> rows) {
        LineScanner scanner = new LineScanner();
        JsonDecoder.Target target =
            JsonDecoder.Target.bind(projection, task, scanner, split, account, rows);
        return new JsonDecoder(new Records(contents, format, scanner), scanner, List.of(target));
      }

      @Override
      public void finish() {
        task.finish();
      }
    };
  }

  @Override
  public Optional<String> describeWork() {
    return projection.describeWork();
  }
}
