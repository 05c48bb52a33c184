package dev.logsieve.reader.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class LineScannerTest {
  private static final ObjectMapper JACKSON =
      new ObjectMapper()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS.mappedFeature())
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private static byte[] padded(byte[] line) {
    byte[] buffer = Arrays.copyOf(line, line.length + 1 + Bytes.PADDING);
    // What lies beyond the line must never matter.
    Arrays.fill(buffer, line.length, buffer.length, (byte) '"');
    buffer[line.length] = '\n';
    return buffer;
  }

  private static String verdict(LineScanner scanner, byte[] buffer) {
    try {
      assertThat(scanner.scan(buffer, 0)).isEqualTo(buffer.length - 1 - Bytes.PADDING);
      return "accepted";
    } catch (Rejection rejection) {
      return rejection.reason().label();
    }
  }

  private static JsonNode jackson(byte[] line) {
    try {
      return JACKSON.readTree(new String(line, UTF_8));
    } catch (JsonProcessingException invalid) {
      return MissingNode.getInstance();
    }
  }

  @Property(seed = "1", tries = 300)
  void agreesWithJacksonOnGeneratedAndDamagedLines(@ForAll long seed) throws Rejection {
    RandomJson lines = new RandomJson(seed);
    LineScanner scanner = new LineScanner();
    Map<String, Field> wanted =
        Map.of(
            "/url", scanner.root().child("url"),
            "/a/url", scanner.root().descendant(List.of("a", "url")),
            "/a/a/b", scanner.root().descendant(List.of("a", "a", "b")));
    for (int count = 0; count < 300; count++) {
      byte[] line = lines.line();
      String text = new String(line, UTF_8);
      if (text.contains("+Inf")) {
        // Jackson takes this; Python does not write it.
        continue;
      }
      byte[] buffer = padded(line);
      JsonNode tree = jackson(line);
      String expected =
          tree.isMissingNode() ? "malformed" : tree.isObject() ? "accepted" : "not_an_object";
      assertThat(verdict(scanner, buffer)).as(text).isEqualTo(expected);
      if (tree.isObject() && Bytes.isUtf8(line, 0, line.length)) {
        for (Map.Entry<String, Field> field : wanted.entrySet()) {
          assertSameValue(field.getValue(), buffer, tree.at(field.getKey()), text);
        }
      }
    }
  }

  private static void assertSameValue(Field field, byte[] buffer, JsonNode expected, String line)
      throws Rejection {
    assertThat(field.isPresent()).as(line).isEqualTo(!expected.isMissingNode());
    if (expected.isTextual()) {
      assertThat(new JsonText().decode(buffer, field.start(), field.end()).toString())
          .as(line)
          .isEqualTo(expected.asText().replaceAll("\\p{Cs}", "\ufffd"));
    } else if (field.isPresent()) {
      assertThat(jackson(Arrays.copyOfRange(buffer, field.start(), field.end())))
          .as(line)
          .isEqualTo(expected);
    }
  }

  @Property(seed = "2", tries = 20_000)
  void checksUtf8AsTheJdkDoes(@ForAll long seed) {
    Random random = new Random(seed);
    int[] edges = {
      0x41, 0x41, 0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0, 0xc2, 0xe0, 0xed, 0xef, 0xf0,
      0xf4, 0xf5
    };
    byte[] bytes = new byte[random.nextInt(6)];
    for (int index = 0; index < bytes.length; index++) {
      bytes[index] = (byte) edges[random.nextInt(edges.length)];
    }
    assertThat(Bytes.isUtf8(bytes, 0, bytes.length))
        .isEqualTo(Arrays.equals(new String(bytes, UTF_8).getBytes(UTF_8), bytes));
  }

  @Example
  void allowsFiveHundredLevels() {
    IntFunction<byte[]> nested =
        levels ->
            padded(
                ("{\"a\":" + "[".repeat(levels - 1) + "]".repeat(levels - 1) + "}")
                    .getBytes(UTF_8));
    assertThat(verdict(new LineScanner(), nested.apply(500))).isEqualTo("accepted");
    assertThat(verdict(new LineScanner(), nested.apply(501))).isEqualTo("too_deep");
    assertThat(verdict(new LineScanner(), nested.apply(1_000_000))).isEqualTo("too_deep");
  }

  @Example
  void seesFieldsOnlyInWellFormedLinesAndRemembersABoundedNumber() {
    LineScanner scanner = new LineScanner();
    Field url = scanner.root().child("url");
    verdict(scanner, padded("{\"ghost\":1,".getBytes(UTF_8)));
    for (int key = 0; key < 5000; key++) {
      verdict(scanner, padded(("{\"k" + key + "\":1}").getBytes(UTF_8)));
    }
    verdict(scanner, padded("{\"late\":1,\"URL\":2,\"\\u0075rl\":3}".getBytes(UTF_8)));
    assertThat(url.isPresent()).isTrue();
    assertThat(scanner.root().seenPaths())
        .contains("url", "URL", "k0")
        .doesNotContain("ghost")
        .hasSizeLessThan(600);
  }
}
