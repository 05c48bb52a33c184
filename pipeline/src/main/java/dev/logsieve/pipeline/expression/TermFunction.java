package dev.logsieve.pipeline.expression;

import dev.logsieve.pipeline.url.UrlParts;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.scan.Cell;
import dev.logsieve.reader.spark.MinuteCache;
import dev.logsieve.reader.spark.TimeFunction;
import java.time.LocalDate;
import java.time.ZoneId;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Works out a term from its field's value, on one thread. */
public final class TermFunction {
  private final Term.Kind kind;
  private final @Nullable MinuteCache buckets;
  private final UrlParts url = new UrlParts();
  private final Slice trimmed = new Slice();

  public TermFunction(Term term, ZoneId zone) {
    kind = term.kind();
    boolean fromDate = term.fieldType().equals(DataTypes.DateType);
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

  public void apply(Cell value, Cell target) {
    if (value.isNull()) {
      target.setNull();
      return;
    }
    switch (kind) {
      case VALUE -> target.copy(value);
      case NORMALIZED -> normalize(value, target);
      case HOST -> target.setText(url.host(trim(value.text())));
      case PATH -> target.setText(url.path(trim(value.text())));
      case MINUTE, HOUR, DAY -> target.setBits(bucket(value));
      case MONTH ->
          target.setBits(LocalDate.ofEpochDay(bucket(value)).withDayOfMonth(1).toEpochDay());
    }
  }

  /** Adding zero changes only -0.0. */
  private static void normalize(Cell value, Cell target) {
    if (target.kind == Cell.Kind.DOUBLE) {
      target.setDouble(Double.longBitsToDouble(value.bits()) + 0.0);
    } else {
      target.setFloat(Float.intBitsToFloat((int) value.bits()) + 0.0f);
    }
  }

  private Slice trim(Slice text) {
    return trimmed.set(text.bytes(), text.start(), text.end()).trim();
  }

  private long bucket(Cell time) {
    return buckets == null ? time.bits() : buckets.apply(time.bits());
  }
}
