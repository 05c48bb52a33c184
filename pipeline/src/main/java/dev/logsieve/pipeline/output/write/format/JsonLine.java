package dev.logsieve.pipeline.output.write.format;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.logsieve.reader.json.Bytes;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.json.TextBuffer;
import dev.logsieve.reader.rows.Schemas;
import dev.logsieve.reader.scan.TextViews;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A row as a JSON object on one line, with its nulls. */
final class JsonLine implements TextFormat.Line {
  private final int[] stored;
  private final Slice[] keys;
  private final Value[] values;

  /** Appends a value of one type that is not null. */
  private interface Value {
    void append(SpecializedGetters parent, int index, TextBuffer text);
  }

  JsonLine(StructType row, int[] stored) {
    this.stored = stored;
    this.keys = new Slice[stored.length];
    this.values = new Value[stored.length];
    for (int index = 0; index < stored.length; index++) {
      StructField field = row.fields()[stored[index]];
      keys[index] =
          Slice.of(
              (index == 0 ? "\"" : ",\"")
                  + new String(JsonStringEncoder.getInstance().quoteAsString(field.name()))
                  + "\":");
      values[index] = valueOf(field.dataType());
    }
  }

  static boolean canWrite(DataType type) {
    return Schemas.isNested(type)
        ? !(type instanceof MapType map && !map.keyType().equals(DataTypes.StringType))
            && Schemas.parts(type).stream().allMatch(JsonLine::canWrite)
        : type.equals(DataTypes.StringType) || ScalarText.canWrite(type);
  }

  @Override
  public void append(InternalRow row, TextBuffer text) {
    text.append('{');
    for (int index = 0; index < stored.length; index++) {
      text.append(keys[index]);
      append(values[index], row, stored[index], text);
    }
    text.append('}');
  }

  private static void append(Value value, SpecializedGetters parent, int index, TextBuffer text) {
    if (parent.isNullAt(index)) {
      text.appendAscii("null");
    } else {
      value.append(parent, index, text);
    }
  }

  private static Value valueOf(DataType type) {
    if (type instanceof StructType struct) {
      JsonLine fields = new JsonLine(struct, IntStream.range(0, struct.size()).toArray());
      return (parent, index, text) ->
          fields.append(parent.getStruct(index, fields.stored.length), text);
    }
    if (type instanceof ArrayType array) {
      Value element = valueOf(array.elementType());
      return (parent, index, text) -> appendAll(null, parent.getArray(index), element, text);
    }
    if (type instanceof MapType map) {
      Value element = valueOf(map.valueType());
      return (parent, index, text) ->
          appendAll(
              parent.getMap(index).keyArray(), parent.getMap(index).valueArray(), element, text);
    }
    return ScalarText.canWrite(type) ? new ScalarText(type, true)::append : JsonLine::appendString;
  }

  /** An array has no keys. */
  private static void appendAll(
      @Nullable ArrayData keys, ArrayData elements, Value element, TextBuffer text) {
    text.append(keys == null ? '[' : '{');
    for (int index = 0; index < elements.numElements(); index++) {
      if (index > 0) {
        text.append(',');
      }
      if (keys != null) {
        appendString(keys, index, text);
        text.append(':');
      }
      append(element, elements, index, text);
    }
    text.append(keys == null ? ']' : '}');
  }

  private static void appendString(SpecializedGetters parent, int index, TextBuffer text) {
    Slice value = TextViews.slice(parent, index);
    text.append('"');
    if (Bytes.isPlainString(value)) {
      text.append(value);
    } else {
      byte[] escaped = JsonStringEncoder.getInstance().quoteAsUTF8(value.toString());
      text.append(escaped, 0, escaped.length);
    }
    text.append('"');
  }
}
