package dev.logsieve.pipeline.expression;

import dev.logsieve.pipeline.url.UrlParts;
import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.reader.rows.ColumnReader;
import dev.logsieve.reader.rows.ContainerReader;
import dev.logsieve.reader.rows.ValueReader;
import dev.logsieve.reader.scan.DecodedRow;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Works out one term from the current line. */
final class TermReader extends ColumnReader {
  private final Term.Kind kind;
  private final boolean fromDate;
  private final boolean isDouble;

  /** The objects on the way to a nested field, which must be objects or null. */
  private final ContainerReader[] parents;

  private final ValueReader value;
  private final InternalRow time;
  private final TimeBuckets buckets;
  private final UrlParts url = new UrlParts();

  TermReader(Term term, LineScanner scanner, TimeFormat times) {
    List<String> keys = term.field().keys();
    kind = term.kind();
    isDouble = term.fieldType().equals(DataTypes.DoubleType);
    fromDate = term.fieldType().equals(DataTypes.DateType);
    parents = new ContainerReader[keys.size() - 1];
    for (int index = 0; index < parents.length; index++) {
      Field parent = scanner.root().descendant(keys.subList(0, index + 1));
      parents[index] = new ContainerReader(parent, new StructType(), scanner, times);
    }
    value = ValueReader.of(scanner.root().descendant(keys), term.fieldType(), scanner, times);
    time = new DecodedRow(new StructType().add("time", term.fieldType()));
    buckets = new TimeBuckets(kind, times.zone());
  }

  @Override
  public void read(byte[] bytes, InternalRow row, int column) throws Rejection {
    for (ContainerReader parent : parents) {
      if (!parent.holdsContainer(bytes)) {
        row.setNullAt(column);
        return;
      }
    }
    if (kind == Term.Kind.VALUE) {
      value.read(bytes, row, column);
    } else if (kind == Term.Kind.NORMALIZED) {
      value.read(bytes, row, column);
      normalize(row, column);
    } else if (value instanceof ValueReader.Text text) {
      Slice whole = text.slice(bytes);
      ValueReader.Text.set(row, column, whole == null ? null : part(whole.trim()));
    } else {
      value.read(bytes, time, 0);
      setBucket(row, column);
    }
  }

  /** Adding zero changes only -0.0. */
  private void normalize(InternalRow row, int column) {
    if (row.isNullAt(column)) {
      return;
    }
    if (isDouble) {
      row.setDouble(column, row.getDouble(column) + 0.0);
    } else {
      row.setFloat(column, row.getFloat(column) + 0.0f);
    }
  }

  private @Nullable Slice part(Slice whole) {
    return kind == Term.Kind.HOST ? url.host(whole) : url.path(whole);
  }

  private void setBucket(InternalRow row, int column) {
    if (time.isNullAt(0)) {
      row.setNullAt(column);
    } else if (kind == Term.Kind.MINUTE || kind == Term.Kind.HOUR) {
      row.setLong(column, buckets.ofMicros(time.getLong(0)));
    } else {
      row.setInt(
          column,
          fromDate ? buckets.ofDays(time.getInt(0)) : (int) buckets.ofMicros(time.getLong(0)));
    }
  }
}
