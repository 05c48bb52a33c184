package dev.logsieve.pipeline.output.write.format;

import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.spark.ViewRow;

/** A row of one BINARY column that is a view of some bytes. A text file takes them with no copy. */
public final class BytesRow extends ViewRow {
  private static final long serialVersionUID = 1;
  final transient Slice bytes;

  public BytesRow(Slice bytes) {
    this.bytes = bytes;
  }

  @Override
  public int numFields() {
    return 1;
  }

  @Override
  public Object genericGet(int column) {
    return bytes.copy();
  }
}
