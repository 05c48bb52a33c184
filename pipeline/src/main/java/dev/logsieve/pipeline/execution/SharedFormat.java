package dev.logsieve.pipeline.execution;

import dev.logsieve.reader.files.Lines;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.rows.JsonDecoder;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.scan.SplitAccount;
import dev.logsieve.reader.scan.SplitFormat;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/**
 * One reading of the JSON for several jobs. The leading job takes its rows straight from the scan,
 * and the others' go to their spools. Each job has its own counts and rejects, as if it ran alone.
 */
record SharedFormat(Projection lead, List<Spool> spools) implements SplitFormat {
  @Override
  public StructType schema() {
    return lead.schema();
  }

  @Override
  public Decoder open(Split split, Lines lines, SplitAccount account, Consumer<InternalRow> rows) {
    LineScanner scanner = new LineScanner();
    List<JsonDecoder.Target> targets = new ArrayList<>();
    targets.add(new JsonDecoder.Target(lead.bind(scanner, split, rows), account));
    List<Spool.Writer> writers = new ArrayList<>();
    for (Spool spool : spools) {
      Spool.Writer writer = spool.open(split);
      writers.add(writer);
      targets.add(
          new JsonDecoder.Target(
              spool.projection().bind(scanner, split, writer), writer.account()));
    }
    return new SharedDecoder(new JsonDecoder(lines, scanner, targets), writers);
  }

  private record SharedDecoder(JsonDecoder json, List<Spool.Writer> writers) implements Decoder {
    @Override
    public void decode() throws IOException {
      json.decode();
    }

    @Override
    public void finish() throws IOException {
      json.finish();
      close();
      writers.forEach(writer -> writer.account().report());
    }

    @Override
    public void close() throws IOException {
      IOUtils.close(writers.toArray(Closeable[]::new));
    }
  }
}
