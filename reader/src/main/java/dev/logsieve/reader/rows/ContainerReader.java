package dev.logsieve.reader.rows;

import dev.logsieve.reader.json.Children;
import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.json.JsonText;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.scan.Cell;
import dev.logsieve.reader.scan.DecodedRow;
import dev.logsieve.reader.spark.SparkInternals;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Reads a STRUCT, an ARRAY or a MAP. */
public final class ContainerReader extends ValueReader {
  private final LineScanner scanner;

  /** One for each field of a STRUCT; the one for all elements of an ARRAY or a MAP. */
  private final ValueReader[] parts;

  private final DecodedRow values;

  public ContainerReader(Field field, DataType type, LineScanner scanner, ValueFormat format) {
    super(field, type);
    this.scanner = scanner;
    if (type instanceof StructType struct) {
      parts =
          Stream.of(struct.fields())
              .map(part -> of(field.child(part.name()), part.dataType(), scanner, format))
              .toArray(ValueReader[]::new);
      values = new DecodedRow(struct);
    } else {
      DataType element =
          type instanceof ArrayType array ? array.elementType() : ((MapType) type).valueType();
      parts = new ValueReader[] {of(field.element(), element, scanner, format)};
      values = new DecodedRow(new StructType().add("element", element));
    }
  }

  @Override
  public void read(byte[] bytes, Cell target) throws Rejection {
    if (!holdsContainer(bytes)) {
      target.setNull();
    } else if (type instanceof StructType) {
      for (int index = 0; index < parts.length; index++) {
        parts[index].read(bytes, values.cell(index));
      }
      target.set(values);
    } else if (type instanceof ArrayType) {
      // Not one ?: for both. javac 25 would name their common type, which Scala 2.13 lacks.
      target.set(array(bytes));
    } else {
      target.set(map(bytes));
    }
  }

  /** False for null. Any other value that is not this kind of container is rejected. */
  public boolean holdsContainer(byte[] bytes) throws Rejection {
    if (isNull(bytes)) {
      return false;
    }
    boolean array = type instanceof ArrayType;
    if (bytes[field.start()] == (array ? '[' : '{')) {
      return true;
    }
    try {
      if (JsonText.isPlaceholder(text.scalar(bytes, field))) {
        return false;
      }
      throw Rejection.wrongType(array ? "is not an array" : "is not an object");
    } catch (Rejection rejection) {
      throw named(rejection, bytes);
    }
  }

  private ArrayData array(byte[] bytes) throws Rejection {
    List<@Nullable Object> elements = new ArrayList<>();
    for (Children children = new Children(bytes, field.start()); children.next(); ) {
      elements.add(element(bytes, children.start(), children.end()));
    }
    return SparkInternals.array(elements.toArray());
  }

  private MapData map(byte[] bytes) throws Rejection {
    // The last duplicate wins, so no value is judged until all keys are known.
    Map<UTF8String, int[]> spans = new LinkedHashMap<>();
    try {
      for (Children children = new Children(bytes, field.start()); children.next(); ) {
        UTF8String key = UTF8String.fromBytes(children.key(text).copy());
        spans.put(key, new int[] {children.start(), children.end()});
      }
    } catch (Rejection rejection) {
      throw named(rejection, bytes);
    }
    List<@Nullable Object> elements = new ArrayList<>();
    for (int[] span : spans.values()) {
      elements.add(element(bytes, span[0], span[1]));
    }
    return SparkInternals.map(spans.keySet().toArray(), elements.toArray());
  }

  /** A copy, since the next element reuses the reader's buffers. */
  private @Nullable Object element(byte[] bytes, int start, int end) throws Rejection {
    scanner.place(parts[0].field, bytes, start, end);
    parts[0].read(bytes, values.cell(0));
    return InternalRow.copyValue(values.genericGet(0));
  }
}
