package dev.logsieve.pipeline.expression;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.rows.FieldPath;
import dev.logsieve.reader.rows.Schemas;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;

/** A field, or a function of one. The scan works terms out, so every strategy gets equal values. */
public record Term(Kind kind, FieldPath field, DataType fieldType) implements Serializable {
  /**
   * The type of a column that Spark has not worked out yet. Any term may be made of it, to be
   * checked later.
   */
  public static final DataType UNKNOWN = DataTypes.NullType;

  /** What is taken from the field. */
  public enum Kind {
    VALUE,
    /** A FLOAT or DOUBLE with 0.0 in place of -0.0. Java tells the two apart, and SQL does not. */
    NORMALIZED,
    MINUTE,
    HOUR,
    DAY,
    MONTH,
    HOST,
    PATH
  }

  public Term {
    boolean dated = fieldType.equals(DataTypes.DateType);
    boolean timed = fieldType.equals(DataTypes.TimestampType);
    String needed =
        switch (kind) {
          case VALUE, NORMALIZED -> "";
          case MINUTE, HOUR -> timed ? "" : "TIMESTAMP";
          case DAY, MONTH -> timed || dated ? "" : "TIMESTAMP or DATE";
          case HOST, PATH -> fieldType.equals(DataTypes.StringType) ? "" : "STRING";
        };
    if (!needed.isEmpty() && !fieldType.equals(UNKNOWN)) {
      throw new IllegalArgumentException(
          Messages.label(kind)
              + " needs a "
              + needed
              + ", but "
              + field
              + " is "
              + fieldType.sql());
    }
  }

  public static Term of(StructField column) {
    return new Term(Kind.VALUE, new FieldPath(List.of(column.name())), column.dataType());
  }

  public DataType type() {
    return kind == Kind.DAY || kind == Kind.MONTH ? DataTypes.DateType : fieldType;
  }

  /** Returns the term to group and compare by, whose equal values have equal bits. */
  public Term normalized() {
    return Schemas.isFloating(type()) ? new Term(Kind.NORMALIZED, field, fieldType) : this;
  }

  String defaultName() {
    return kind == Kind.VALUE ? field.lastKey() : Messages.label(kind);
  }

  /** Refuses a STRUCT, ARRAY or MAP, which cannot be compared or grouped. */
  Term scalar() {
    if (Schemas.isNested(type())) {
      throw new IllegalArgumentException(
          this + " is " + type().sql() + ", and a single value is needed here");
    }
    return this;
  }

  @Override
  public String toString() {
    return kind == Kind.VALUE ? field.toString() : Messages.label(kind) + "(" + field + ")";
  }
}
