package dev.logsieve.reader.rows;

import dev.logsieve.reader.json.Bytes;
import dev.logsieve.reader.json.DroppedFields;
import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.RejectReason;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.RescuedJson;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.scan.Cell;
import dev.logsieve.reader.scan.SplitAccount;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Fills the column {@code _rescued} for one split. It takes every field that the schema lacks, and
 * every value that does not fit, which is then null in its own column.
 */
public final class Rescue {
  public static final String COLUMN = "_rescued";

  /** The tally of the records with anything rescued. */
  public static final String RECORDS = "rescued";

  /** Followed by a field's path, the tally of its values that did not fit. */
  public static final String MISFITS = "misfits:";

  /** The tallies of all splits must fit the driver. */
  private static final int MOST_FIELDS_TALLIED = 20;

  private final LineScanner scanner;
  private final ValueFormat format;
  private final Redaction redaction;
  private final RescuedJson json;
  private final Map<String, Declared> columns = new HashMap<>();
  private final Cell unused = new Cell(DataTypes.NullType);
  private final Map<String, Long> misfits = new HashMap<>();
  private long records;

  /** {@code members} is empty unless it is a struct. */
  private record Declared(ValueReader reader, List<Declared> members, boolean isDropped) {}

  /** {@code schema} has the fields that records are expected to have. */
  Rescue(StructType schema, LineScanner scanner, ValueFormat format, Redaction redaction) {
    this.redaction = redaction;
    this.scanner = scanner;
    this.format = format;
    this.json = new RescuedJson(scanner, List.of(schema, redaction.dropped()), format.isGuessed());
    List<Declared> all = declare(scanner.root(), schema, redaction.dropped(), false);
    for (int index = 0; index < all.size(); index++) {
      columns.put(schema.fields()[index].name(), all.get(index));
    }
  }

  /**
   * Tells the scanner of every struct in a type. Returns the members, if the type itself is one.
   */
  private List<Declared> declare(
      Field field, DataType type, DroppedFields dropped, boolean isDropped) {
    if (type instanceof StructType struct) {
      json.declare(field, List.of(struct.fieldNames()), dropped);
      List<Declared> members = new ArrayList<>();
      for (StructField member : struct.fields()) {
        Field child = field.child(member.name());
        // A struct's own reader only has to tell an object from any other value.
        DataType own =
            member.dataType() instanceof StructType ? new StructType() : member.dataType();
        boolean isGone = isDropped || dropped.drops(member.name());
        DroppedFields inside = dropped.inside(member.name());
        // An array or a map is rescued whole, and then without the dropped fields inside it.
        boolean isPartlyGone =
            (own instanceof ArrayType || own instanceof MapType)
                && !inside.isEmpty()
                && redaction.isReadByARule(child.path());
        members.add(
            new Declared(
                ValueReader.of(child, own, scanner, format),
                declare(child, member.dataType(), inside, isGone),
                isGone || isPartlyGone));
      }
      return members;
    }
    if (type.equals(DataTypes.DoubleType)) {
      json.declareDouble(field, isDropped);
    }
    DroppedFields inElement =
        type instanceof MapType ? dropped.inside(DroppedFields.ANY_KEY) : dropped;
    Schemas.parts(type).forEach(part -> declare(field.element(), part, inElement, isDropped));
    return List.of();
  }

  /**
   * A column could not be read. This rescues what does not fit in it, so that it can be read again.
   * It throws for a dropped field, whose value would be lost.
   */
  void takeMisfits(String column, byte[] bytes) throws Rejection {
    Declared declared = columns.get(column);
    if (declared != null) {
      takeMisfits(declared, bytes);
    }
  }

  private void takeMisfits(Declared declared, byte[] bytes) throws Rejection {
    try {
      declared.reader.read(bytes, unused);
    } catch (Rejection misfit) {
      if (declared.isDropped) {
        throw misfit;
      }
      Field field = declared.reader.field;
      json.hide(field);
      if (misfits.size() < MOST_FIELDS_TALLIED || misfits.containsKey(field.path())) {
        misfits.merge(field.path(), 1L, Long::sum);
      }
      return;
    }
    for (Declared member : declared.members) {
      takeMisfits(member, bytes);
    }
  }

  /** The column's value. Every declared field must have been read. */
  @Nullable Slice value(byte[] bytes) throws Rejection {
    Slice whole = json.build(bytes);
    Slice text = whole == null ? null : redaction.ofRescued(whole);
    if (text != null && !Bytes.isUtf8(text.bytes(), text.start(), text.end())) {
      throw new Rejection(
          RejectReason.NOT_UTF8, "a value that would go into " + COLUMN + " is not UTF-8");
    }
    return text;
  }

  /** {@code counts} says whether the record was accepted with anything rescued. */
  void endRecord(boolean counts) {
    json.restore();
    records += counts ? 1 : 0;
  }

  void finish(SplitAccount account) {
    account.tally(RECORDS, records);
    misfits.forEach((path, count) -> account.tally(MISFITS + path, count));
  }
}
