package dev.logsieve.pipeline.output.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.logsieve.reader.error.Secrets;
import java.io.IOException;
import java.util.stream.IntStream;

/** The JSON that logsieve stores about its runs: indented, with snake_case names. */
public final class Json {
  private static final ObjectMapper MAPPER =
      new ObjectMapper()
          .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enable(SerializationFeature.INDENT_OUTPUT)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private Json() {}

  public static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  public static JsonNode tree(Object value) {
    return MAPPER.valueToTree(value);
  }

  public static JsonNode parse(byte[] json) throws IOException {
    return MAPPER.readTree(json);
  }

  /** With every URL in it masked. */
  public static byte[] bytes(Object value) throws IOException {
    return (MAPPER.writeValueAsString(masked(tree(value))) + "\n").getBytes(UTF_8);
  }

  /** Masks a tree in place. */
  private static JsonNode masked(JsonNode json) {
    if (json instanceof ObjectNode object) {
      object.properties().forEach(field -> field.setValue(masked(field.getValue())));
    } else if (json instanceof ArrayNode array) {
      IntStream.range(0, array.size()).forEach(index -> array.set(index, masked(array.get(index))));
    }
    return json.isTextual() ? TextNode.valueOf(Secrets.mask(json.asText())) : json;
  }
}
