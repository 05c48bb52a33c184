package dev.logsieve.reader.rows;

import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.records.JsonRecord;
import dev.logsieve.reader.scan.Cell;
import dev.logsieve.reader.scan.DecodedRow;
import dev.logsieve.reader.scan.SplitAccount;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Makes the rows of a {@link ColumnProjection} for one split. */
final class RowReader implements Projection.Reader {
  private final Consumer<InternalRow> rows;
  private final ColumnProjection.RowCheck check;
  private final DecodedRow row;
  private final Redaction redaction;
  private final Value[] values;
  private final @Nullable Rescue rescue;
  private final int[] rescuedColumns;
  private final SourceColumn[] origins;

  /** One value to read, and where it goes. {@code key} is the field of the record that holds it. */
  private record Value(ColumnReader reader, Cell target, String key) {}

  RowReader(
      ColumnProjection projection,
      LineScanner scanner,
      DecodedRow row,
      Redaction redaction,
      ColumnProjection.RowCheck check,
      Consumer<InternalRow> rows) {
    this.redaction = redaction;
    this.rows = rows;
    this.check = check;
    this.row = row;
    this.rescue =
        projection.rescues()
            ? new Rescue(projection.expected(), scanner, projection.format(), redaction)
            : null;
    List<String> names = List.of(projection.schema().fieldNames());

    List<Value> decoded = new ArrayList<>();
    for (ColumnProjection.Source source : projection.decoded()) {
      int column = names.indexOf(source.name());
      decoded.add(
          new Value(
              source.reader(scanner, projection.format()),
              column >= 0 ? row.cell(column) : new Cell(source.type()),
              source.field().keys().get(0)));
    }
    for (ColumnProjection.Declared source : projection.onlyChecked()) {
      decoded.add(
          new Value(
              source.reader(scanner, projection.format()), new Cell(source.type()), source.name()));
    }
    this.values = decoded.toArray(Value[]::new);
    this.origins =
        projection.sources().stream()
            .filter(
                source ->
                    projection.isOrigin(source.field().keys().get(0))
                        && names.contains(source.name()))
            .map(
                source ->
                    new SourceColumn(
                        source.field().lastKey(),
                        source.type(),
                        row.cell(names.indexOf(source.name()))))
            .toArray(SourceColumn[]::new);
    this.rescuedColumns =
        projection.sources().stream()
            .filter(ColumnProjection::isRescued)
            .mapToInt(source -> names.indexOf(source.name()))
            .filter(column -> column >= 0)
            .toArray();
  }

  @Override
  public void read(JsonRecord record) throws Rejection {
    for (SourceColumn origin : origins) {
      origin.read(record);
    }
    byte[] bytes = record.bytes();
    if (rescue != null) {
      readAndRescue(bytes, rescue);
      return;
    }
    for (Value value : values) {
      value.reader.read(bytes, value.target);
    }
    emit();
  }

  private void readAndRescue(byte[] bytes, Rescue into) throws Rejection {
    boolean counts = false;
    try {
      for (Value value : values) {
        try {
          value.reader.read(bytes, value.target);
        } catch (Rejection misfit) {
          into.takeMisfits(value.key, bytes);
          value.reader.read(bytes, value.target);
        }
      }
      Slice rescued = into.value(bytes);
      for (int column : rescuedColumns) {
        row.cell(column).setText(rescued);
      }
      counts = emit() && rescued != null;
    } finally {
      into.endRecord(counts);
    }
  }

  private boolean emit() throws Rejection {
    boolean isKept = check.keeps(row);
    if (isKept) {
      rows.accept(row);
    }
    return isKept;
  }

  @Override
  public void finish(SplitAccount account) {
    redaction.finish(account);
    if (rescue != null) {
      rescue.finish(account);
    }
  }
}
