package dev.logsieve.pipeline.expression;

import dev.logsieve.pipeline.url.UrlParts;
import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.rows.ColumnReader;
import dev.logsieve.reader.rows.ContainerReader;
import dev.logsieve.reader.rows.ValueFormat;
import dev.logsieve.reader.rows.ValueReader;
import dev.logsieve.reader.scan.Cell;
import dev.logsieve.reader.spark.MinuteCache;
import dev.logsieve.reader.spark.TimeFunction;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Works out one term from the current line. */
final class TermReader extends ColumnReader {
  private final Term.Kind kind;

  /** The objects on the way to a nested field, which must be objects or null. */
  private final ContainerReader[] parents;

  private final ValueReader value;
  private final Cell time;
  private final @Nullable MinuteCache buckets;
  private final UrlParts url = new UrlParts();

  TermReader(Term term, LineScanner scanner, ValueFormat format) {
    List<String> keys = term.field().keys();
    kind = term.kind();
    boolean fromDate = term.fieldType().equals(DataTypes.DateType);
    parents = new ContainerReader[keys.size() - 1];
    for (int index = 0; index < parents.length; index++) {
      Field parent = scanner.root().descendant(keys.subList(0, index + 1));
      parents[index] = new ContainerReader(parent, new StructType(), scanner, format);
    }
    value = ValueReader.of(scanner.root().descendant(keys), term.fieldType(), scanner, format);
    time = new Cell(term.fieldType());
    ZoneId zone = format.times().zone();
    buckets =
        switch (kind) {
          case MINUTE, HOUR ->
              new MinuteCache(new TimeFunction(TimeFunction.Kind.DATE_TRUNC, kind.name(), zone));
          case DAY, MONTH ->
              fromDate
                  ? null
                  : new MinuteCache(new TimeFunction(TimeFunction.Kind.TO_DATE, "", zone));
          default -> null;
        };
  }

  @Override
  public void read(byte[] bytes, Cell target) throws Rejection {
    for (ContainerReader parent : parents) {
      if (!parent.holdsContainer(bytes)) {
        target.setNull();
        return;
      }
    }
    if (kind == Term.Kind.VALUE) {
      value.read(bytes, target);
    } else if (kind == Term.Kind.NORMALIZED) {
      value.read(bytes, target);
      normalize(target);
    } else if (value instanceof ValueReader.Text text) {
      Slice whole = text.slice(bytes);
      target.setText(whole == null ? null : part(whole.trim()));
    } else {
      value.read(bytes, time);
      setBucket(target);
    }
  }

  /** Adding zero changes only -0.0. */
  private void normalize(Cell target) {
    if (target.isNull()) {
      return;
    }
    if (target.kind == Cell.Kind.DOUBLE) {
      target.setDouble(Double.longBitsToDouble(target.bits()) + 0.0);
    } else {
      target.setFloat(Float.intBitsToFloat((int) target.bits()) + 0.0f);
    }
  }

  private @Nullable Slice part(Slice whole) {
    return kind == Term.Kind.HOST ? url.host(whole) : url.path(whole);
  }

  private void setBucket(Cell target) {
    if (time.isNull()) {
      target.setNull();
    } else {
      long bucket = buckets == null ? time.bits() : buckets.apply(time.bits());
      target.setBits(
          kind == Term.Kind.MONTH
              ? LocalDate.ofEpochDay(bucket).withDayOfMonth(1).toEpochDay()
              : bucket);
    }
  }
}
