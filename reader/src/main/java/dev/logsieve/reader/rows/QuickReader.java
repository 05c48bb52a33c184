package dev.logsieve.reader.rows;

import dev.logsieve.reader.json.Numbers;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Timestamps;
import dev.logsieve.reader.scan.Cell;
import org.apache.spark.sql.types.DataTypes;

/**
 * Reads short numbers and the most common form of a time, and leaves all else to a {@link
 * ScalarReader}. Each type has a small class of its own, which is nearly twice as fast as one
 * method that chooses by the type.
 */
abstract class QuickReader extends ValueReader {
  final ScalarReader general;

  private QuickReader(ScalarReader general) {
    super(general.field, general.type);
    this.general = general;
  }

  /** Returns {@code general} itself if its type has no quick way. */
  static ValueReader before(ScalarReader general) {
    if (Schemas.isWhole(general.type)) {
      return new OfWhole(general);
    }
    if (general.type.equals(DataTypes.DoubleType)) {
      return new OfDouble(general);
    }
    return general.type.equals(DataTypes.TimestampType) ? new OfTime(general) : general;
  }

  /** For a value that the quick way did not read. */
  final void readOther(byte[] bytes, Cell target) throws Rejection {
    if (isNull(bytes)) {
      target.setNull();
    } else {
      general.read(bytes, target);
    }
  }

  private static final class OfWhole extends QuickReader {
    OfWhole(ScalarReader general) {
      super(general);
    }

    @Override
    public void read(byte[] bytes, Cell target) throws Rejection {
      long value = field.isPresent() ? Numbers.shortWhole(bytes, field.start(), field.end()) : -1;
      if (value >= 0) {
        target.setBits(value);
      } else {
        readOther(bytes, target);
      }
    }
  }

  private static final class OfDouble extends QuickReader {
    OfDouble(ScalarReader general) {
      super(general);
    }

    @Override
    public void read(byte[] bytes, Cell target) throws Rejection {
      double value =
          field.isPresent() ? Numbers.shortDouble(bytes, field.start(), field.end()) : -1;
      if (value >= 0) {
        target.setDouble(value);
      } else {
        readOther(bytes, target);
      }
    }
  }

  private static final class OfTime extends QuickReader {
    OfTime(ScalarReader general) {
      super(general);
    }

    @Override
    public void read(byte[] bytes, Cell target) throws Rejection {
      long value = field.isPresent() ? general.times.usualMicros(bytes, field) : Timestamps.UNUSUAL;
      if (value != Timestamps.UNUSUAL) {
        target.setBits(value);
      } else {
        readOther(bytes, target);
      }
    }
  }
}
