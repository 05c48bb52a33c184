package dev.logsieve.schema;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.Sandbox;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.functions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Rebuilds random, drifting records from their columns, _envelope and _rescued. The only
 * differences allowed are those that docs/schema.md lists under "What a typed column does not
 * keep".
 */
class AutoRoundTripTest extends Sandbox {
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .build();

  /** A field mostly keeps to one kind of value in a load. */
  private static final List<List<String>> KINDS =
      Stream.of(
              "0|7|-3|9007199254740993",
              "'900'|'12000'|5|'-'|''",
              "'0150'|'+47'|'12e4'|'1'",
              "0.5|1e3|'2.50'|0.30000000000000004|Infinity|NaN|'NaN'",
              "99999999999999.99|1.5|123456789012345678901234567890",
              "1e-400|1e400|0.1234567890123456789012345678901234567890123",
              "true|false",
              "'2026-12-30T10:00:00.123456789Z'|'2026-12-30T12:00:00+02:00'|'0'",
              "'2026-12-30'|'0000-00-00'",
              "1700000000|1700000000123|0",
              "'text'|'é \\u0041\\n'|'true'|' 7'",
              "null|[]|{}")
          .map(kind -> List.of(json(kind).split("\\|", -1)))
          .toList();

  private static final List<String> KEYS =
      List.of("a", "A", "b", "c", "ts", "user_id", "a.b", "", "_rescued", "_Envelope");

  private final Random random = new Random(0);
  private long shape;

  /** With -Dlogsieve.seeds=N, it tries that many for each form. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "lines",
        ".",
        ".[]",
        ".r[]",
        ".o[].r[]",
        ".r[].message",
        "docker",
        "cri",
        "prefixed"
      })
  void everyRecordCanBeRebuilt(String form) throws IOException {
    for (long seed = 0; seed < Long.getLong("logsieve.seeds", 2); seed++) {
      random.setSeed(31 * seed + form.hashCode());
      for (int load = 0; load < 2; load++) {
        shape = random.nextLong();
        List<ObjectNode> expected = new ArrayList<>();
        StringBuilder file = new StringBuilder();
        for (int n = 0; n < 30; n++) {
          String record = "{\"n\":" + n + members("", 0) + "}";
          expected.add((ObjectNode) JSON.readTree(record));
          file.append(wrap(form, record, expected.get(n))).append('\n');
        }
        write("in", file.toString());
        String output = folder + "/" + seed + "/load=" + load;
        Ran ran =
            run(
                "ingest",
                "--input=~/in",
                "--schema=auto",
                "--records=" + form,
                "--output=" + output);
        assertThat(ran.status()).as(ran.err()).isZero();
        List<String> rows =
            ENGINE
                .spark()
                .read()
                .parquet(output)
                .select(
                    functions.to_json(
                        functions.struct("*"),
                        Map.of("timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSSX")))
                .as(Encoders.STRING())
                .collectAsList();
        assertThat(rows).hasSameSizeAs(expected);
        for (String text : rows) {
          ObjectNode row = (ObjectNode) JSON.readTree(text);
          JsonNode rescued =
              row.has("_rescued")
                  ? JSON.readTree(row.remove("_rescued").asText())
                  : JSON.missingNode();
          JsonNode record = expected.get(row.get("n").asInt());
          assertThat(isKept(record, row, rescued))
              .as("seed %d: %s became %s", seed, record, text)
              .isTrue();
        }
      }
    }
  }

  /** Each has a comma before it. */
  private String members(String path, int depth) {
    return KEYS.stream()
        .filter(key -> random.nextInt(2 + depth) == 0)
        .map(key -> ",\"" + key + "\":" + value(path + "/" + key, depth))
        .collect(joining());
  }

  private String value(String path, int depth) {
    Random choice =
        random.nextInt(40) == 0
            ? random
            : new Random(new SplittableRandom(shape + path.hashCode()).nextLong());
    int kind = choice.nextInt(KINDS.size() + (depth < 2 ? 5 : 0));
    if (kind < KINDS.size()) {
      return KINDS.get(kind).get(random.nextInt(KINDS.get(kind).size()));
    }
    return kind % 2 == 0
        ? "{" + StringUtils.removeStart(members(path, depth + 1), ",") + "}"
        : "[" + value(path + "[]", depth + 1) + "," + value(path + "[]", depth + 1) + "]";
  }

  /** Returns the record as the form has it, and adds its envelope to what is expected. */
  private String wrap(String form, String record, ObjectNode expected) throws IOException {
    String time = "2026-12-30T10:00:00.123456789Z";
    String others =
        json("'region':'north'") + (form.matches("\\..+|docker") ? members("envelope", 1) : "");
    String envelope =
        switch (form) {
          case "lines", ".", ".[]" -> "";
          case "docker" -> json("'stream':'stdout','time':'" + time + "',") + others;
          case "cri" -> json("'stream':'stdout','time':'" + time + "'");
          case "prefixed" -> json("'prefix':'web1 app:'");
          default -> others;
        };
    if (!envelope.isEmpty()) {
      expected.set("_envelope", JSON.readTree("{" + envelope + "}"));
    }
    return switch (form) {
      case ".[]" -> "[" + record + "]";
      case ".r[]" -> "{\"r\":[" + record + "]," + envelope + "}";
      case ".o[].r[]" -> "{" + envelope + ",\"o\":[{\"r\":[" + record + "]}]}";
      case ".r[].message" ->
          "{\"r\":[{\"message\":" + JSON.writeValueAsString(record) + "," + envelope + "}]}";
      case "docker" -> "{\"log\":" + JSON.writeValueAsString(record + "\n") + "," + envelope + "}";
      case "cri" -> time + " stdout F " + record;
      case "prefixed" -> "web1 app: " + record;
      default -> record;
    };
  }

  private static boolean isNull(JsonNode value) {
    return value.isNull()
        || value.isMissingNode()
        || (value.isNumber() && value.asText().equals("NaN"));
  }

  private static boolean isKept(JsonNode original, JsonNode column, JsonNode rescued) {
    if (original.isObject() && column.isObject()) {
      return Stream.of(original, column, rescued)
              .flatMap(each -> IteratorUtils.toList(each.fieldNames()).stream())
              .allMatch(key -> isKept(original.path(key), column.path(key), rescued.path(key)))
          || isRescued(original, rescued);
    }
    if (!rescued.isMissingNode()) {
      return isRescued(original, rescued);
    }
    if (isNull(original) || isNull(column)) {
      return isNull(column)
          && (isNull(original)
              || (original.isValueNode() && original.asText().matches("|-|NaN|0|0000-00-00")));
    }
    if (column.isArray()) {
      return original.size() == column.size()
          && IntStream.range(0, column.size())
              .allMatch(index -> isKept(original.get(index), column.get(index), rescued));
    }
    return isSameScalar(original, column);
  }

  /** NaN and Infinity have got quotes. */
  private static boolean isRescued(JsonNode original, JsonNode rescued) {
    return original.equals(
        (one, other) ->
            one.equals(other) || (one.isDouble() && one.asText().equals(other.asText())) ? 0 : 1,
        rescued);
  }

  private static boolean isSameScalar(JsonNode original, JsonNode column) {
    String written = original.asText().strip();
    if (column.isNumber()) {
      return written.matches("-?(0|[1-9]\\d*)(\\.\\d+)?(E[+-]\\d+)?")
          && new BigDecimal(written).compareTo(column.decimalValue()) == 0;
    }
    if (original.isValueNode() && original.asText().equals(column.asText())) {
      return true;
    }
    if (column.asText().matches("\\d{4}-.*\\.\\d{6}Z")) {
      return Instant.parse(column.asText()).equals(time(written).truncatedTo(ChronoUnit.MICROS));
    }
    return !original.isTextual()
        && Uncheck.get(() -> JSON.readTree(column.asText())).equals(original);
  }

  private static Instant time(String written) {
    if (written.matches("\\d+")) {
      return Instant.ofEpochMilli(Long.parseLong(written) * (written.length() == 10 ? 1000 : 1));
    }
    return OffsetDateTime.parse(written.length() == 10 ? written + "T00:00Z" : written).toInstant();
  }
}
