package dev.logsieve.reader.rows;

import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.json.JsonText;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.scan.Cell;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Decodes one field of the current line into Spark's internal form of its type. */
public abstract class ValueReader extends ColumnReader {
  final Field field;
  final JsonText text = new JsonText();
  final DataType type;

  ValueReader(Field field, DataType type) {
    this.field = field;
    this.type = type;
  }

  public static ValueReader of(
      Field field, DataType type, LineScanner scanner, ValueFormat format) {
    if (type.equals(DataTypes.StringType)) {
      return new Text(field);
    }
    if (!Schemas.isScalar(type)) {
      return new ContainerReader(field, type, scanner, format);
    }
    return QuickReader.before(
        scanner.shared(
            List.of(field, type, format),
            ScalarReader.class,
            () -> new ScalarReader(field, type, scanner, format)));
  }

  final boolean isNull(byte[] bytes) {
    return !field.isPresent() || JsonText.isNull(bytes, field.start());
  }

  final Rejection named(Rejection rejection, byte[] bytes) {
    String declared =
        Schemas.isScalar(type) ? type.sql() : type.typeName().toUpperCase(Locale.ROOT);
    return rejection.in(field.label() + " (" + declared + ")", bytes, field.start(), field.end());
  }

  /** A STRING. */
  public static final class Text extends ValueReader {
    Text(Field field) {
      super(field, DataTypes.StringType);
    }

    @Override
    public void read(byte[] bytes, Cell target) throws Rejection {
      target.setText(slice(bytes));
    }

    public @Nullable Slice slice(byte[] bytes) throws Rejection {
      try {
        return isNull(bytes) ? null : text.string(bytes, field);
      } catch (Rejection rejection) {
        throw named(rejection, bytes);
      }
    }
  }
}
