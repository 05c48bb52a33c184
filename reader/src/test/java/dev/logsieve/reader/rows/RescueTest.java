package dev.logsieve.reader.rows;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.reader.files.InputFile;
import dev.logsieve.reader.files.LineLimit;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.files.Unpacker;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.reader.records.RecordForm;
import dev.logsieve.reader.records.RecordFormat;
import dev.logsieve.reader.records.Records;
import dev.logsieve.reader.scan.Accounting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The columns and _rescued together hold every value of every record. Jackson is the oracle. */
class RescueTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final List<String> KEYS =
      List.of("a", "b", "A", "a.b", "q\"", "\u00e9", Rescue.COLUMN);

  private Random random = new Random(0);

  private DataType type(int depth) {
    return switch (random.nextInt(depth > 2 ? 3 : 7)) {
      case 0 -> DataTypes.LongType;
      case 1 -> DataTypes.BooleanType;
      case 2 -> DataTypes.StringType;
      case 3 -> DataTypes.createArrayType(type(depth + 1));
      case 4 -> DataTypes.createMapType(DataTypes.StringType, type(depth + 1));
      default -> struct(depth + 1);
    };
  }

  private StructType struct(int depth) {
    StructType struct = new StructType().add("a", type(depth));
    for (String key : KEYS.subList(1, KEYS.size() - 1)) {
      struct = random.nextBoolean() ? struct.add(key, type(depth)) : struct;
    }
    return struct;
  }

  /** Mostly of the type, and sometimes of any other. */
  private JsonNode value(DataType declared) {
    DataType type = random.nextInt(6) == 0 ? type(2) : declared;
    if (type instanceof ArrayType array) {
      ArrayNode elements = NODES.arrayNode();
      IntStream.range(0, random.nextInt(3))
          .forEach(index -> elements.add(value(array.elementType())));
      return elements;
    }
    if (type instanceof StructType || type instanceof MapType) {
      return object(type);
    }
    return type.equals(DataTypes.LongType)
        ? NODES.numberNode(random.nextInt())
        : type.equals(DataTypes.BooleanType)
            ? NODES.booleanNode(random.nextBoolean())
            : NODES.textNode("t,\"}" + random.nextInt(9));
  }

  private ObjectNode object(DataType type) {
    ObjectNode object = NODES.objectNode();
    List<String> keys = new ArrayList<>(KEYS);
    Collections.shuffle(keys, random);
    for (String key : keys) {
      DataType own =
          type instanceof MapType map
              ? map.valueType()
              : ArrayUtils.contains(((StructType) type).fieldNames(), key)
                  ? ((StructType) type).apply(key).dataType()
                  : null;
      if (random.nextInt(own == null ? 8 : 2) == 0) {
        object.set(key, value(own == null ? type(3) : own));
      }
    }
    return object;
  }

  /** The rows of each schema, from one scanner that all share. */
  private static List<List<InternalRow>> read(String lines, List<StructType> schemas)
      throws IOException {
    Path file = Files.writeString(Files.createTempFile("rescue", ".log"), lines);
    Split split = Split.whole(new InputFile("", Storage.of(file), Files.size(file), 0, List.of()));
    LineScanner scanner = new LineScanner();
    List<List<InternalRow>> rows = new ArrayList<>();
    List<JsonDecoder.Target> targets = new ArrayList<>();
    for (StructType schema : schemas) {
      List<InternalRow> own = new ArrayList<>();
      rows.add(own);
      Projection projection =
          ColumnProjection.of(
              Stream.of(schema.fields()).map(ColumnProjection.Declared::of).toList(),
              schema,
              FolderColumns.NONE,
              ValueFormat.declared(TimeFormat.UTC));
      targets.add(
          JsonDecoder.Target.bind(
              projection,
              projection.openTask(),
              scanner,
              split,
              Accounting.none().open(split, null, null),
              row -> own.add(row.copy())));
    }
    try (Unpacker contents = new Unpacker(new Storage(new Configuration(false)), split)) {
      RecordFormat format =
          new RecordFormat(RecordForm.Named.LINES, null, new LineLimit(1 << 20, ""), "", "");
      JsonDecoder decoder =
          new JsonDecoder(new Records(contents, format, scanner), scanner, targets);
      while (decoder.decodeNext()) {
        assertThat(rows).hasSameSizeAs(schemas);
      }
    } finally {
      Files.delete(file);
    }
    return rows;
  }

  @Property(seed = "1", tries = 300)
  void nothingIsLostAndNothingIsInvented(@ForAll long seed) throws IOException {
    random = new Random(seed);
    List<StructType> schemas = List.of(struct(0), struct(0));
    List<ObjectNode> records =
        Stream.generate(() -> object(schemas.get(random.nextInt(2)))).limit(20).toList();
    String lines =
        records.stream()
            .map(
                record ->
                    random.nextBoolean()
                        ? record.toString()
                        : record.toPrettyString().replaceAll("\\R", ""))
            .collect(joining("\n"));
    List<List<InternalRow>> rows =
        read(
            lines,
            schemas.stream()
                .map(schema -> schema.add(Rescue.COLUMN, DataTypes.StringType))
                .toList());
    for (int job = 0; job < schemas.size(); job++) {
      StructType schema = schemas.get(job);
      assertThat(rows.get(job)).hasSameSizeAs(records);
      for (int index = 0; index < records.size(); index++) {
        InternalRow row = rows.get(job).get(index);
        JsonNode rescued =
            row.isNullAt(schema.size()) ? null : JSON.readTree(row.getString(schema.size()));
        assertThat(restore(row, schema, rescued, records.get(index)))
            .as(schema.sql())
            .isEqualTo(records.get(index));
        assertThat(rescued == null || !rescued.isEmpty()).isTrue();
      }
    }
  }

  /**
   * Puts a value together again. {@code original} only says whether a STRING was JSON of another
   * kind.
   */
  private static JsonNode restore(Object value, DataType type, JsonNode rescued, JsonNode original)
      throws IOException {
    if (value instanceof InternalRow row) {
      ObjectNode object = rescued == null ? NODES.objectNode() : rescued.deepCopy();
      StructField[] fields = ((StructType) type).fields();
      for (int index = 0; index < fields.length; index++) {
        String name = fields[index].name();
        if (!row.isNullAt(index)) {
          object.set(
              name,
              restore(
                  row.get(index, fields[index].dataType()),
                  fields[index].dataType(),
                  object.get(name),
                  original.path(name)));
        }
      }
      return object;
    }
    if (rescued != null) {
      assertThat(type).isInstanceOfAny(ArrayType.class, MapType.class);
      return rescued;
    }
    if (value instanceof ArrayData array) {
      DataType element = ((ArrayType) type).elementType();
      ArrayNode elements = NODES.arrayNode();
      for (int index = 0; index < array.numElements(); index++) {
        elements.add(restore(array.get(index, element), element, null, original.path(index)));
      }
      return elements;
    }
    if (value instanceof MapData map) {
      DataType element = ((MapType) type).valueType();
      ObjectNode object = NODES.objectNode();
      for (int index = 0; index < map.numElements(); index++) {
        String key = map.keyArray().getUTF8String(index).toString();
        object.set(
            key, restore(map.valueArray().get(index, element), element, null, original.path(key)));
      }
      return object;
    }
    return original.isTextual()
        ? NODES.textNode(value.toString())
        : JSON.readTree(value.toString());
  }

  @Example
  void keepsTheSpellingAndLeavesOtherJobsStrict() throws IOException {
    StructType strict = StructType.fromDDL("n INT, g STRUCT<x: INT>");
    List<List<InternalRow>> rows =
        read(
            """
            {"n": 2.50, "\\u0061" : 1e3, "g":{"y":1}, "g":{"x":7, "z":[ ]}}
            {"n":1}
            """,
            List.of(strict.add(Rescue.COLUMN, DataTypes.StringType), strict));
    assertThat(rows.get(0))
        .extracting(row -> String.valueOf(row.getUTF8String(2)))
        .containsExactly("{\"n\":2.50,\"\\u0061\" : 1e3,\"g\":{\"z\":[ ]}}", "null");
    assertThat(rows.get(1)).hasSize(1);
  }

  @Example
  void readsTimesOfZerosAndMongoDbsDates() throws IOException {
    List<InternalRow> rows =
        read(
                """
                {"t":0,"d":"0000-00-00"}
                {"t":"0000-00-00 00:00:00","d":"0"}
                {"t":{"$date":{"$numberLong":"-1"}}}
                {"t":{"$date":2678400000},"m":{"$date":2678400000}}
                {"t":{"$date":"1970-01-01T00:00:01Z"}}
                {"t":{"$date":1,"other":2}}
                """,
                List.of(StructType.fromDDL("t TIMESTAMP, d DATE, m STRUCT<`$date`: TIMESTAMP>")))
            .get(0);
    assertThat(rows)
        .extracting(Object::toString)
        .containsExactly(
            "[null,null,null]",
            "[null,null,null]",
            "[-1000,null,null]",
            "[2678400000000,null,[2678400000000]]",
            "[1000000,null,null]");
  }
}
