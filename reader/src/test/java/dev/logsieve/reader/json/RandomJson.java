package dev.logsieve.reader.json;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;

/** Seeded JSON lines that share their keys as logs do, and ways to damage them. */
public final class RandomJson {
  private static final List<String> KEYS =
      List.of(
          "url", "\\u0075rl", "a", "b", "URL", "", "名", "a key that is longer than any prediction");
  private static final List<String> PIECES =
      List.of(
          "x",
          "https://",
          "abcdefgh",
          " ",
          "é",
          "数据",
          "🌞",
          "\\\"",
          "\\\\",
          "\\/",
          "\\n",
          "\\u00e9",
          "\\ud83c\\udf1e",
          "\\ud83c",
          "{",
          "!#");
  private static final List<String> ATOMS =
      List.of(
          "0",
          "-0",
          "7",
          "-12.50",
          "1e3",
          "2E-7",
          "12345678901234567890123",
          "true",
          "false",
          "null",
          "NaN",
          "Infinity",
          "-Infinity");
  private static final byte[] NOISE = "{}[]\",:\\ \t\r\0\u001f0-+.eEuntfNIx/'".getBytes(US_ASCII);

  private final Random random;

  public RandomJson(long seed) {
    random = new Random(seed);
  }

  /** A valid line, or one time in three a damaged one. It has no line feed. */
  public byte[] line() {
    byte[] line =
        (space() + (random.nextInt(20) == 0 ? value(0) : object(0)) + space()).getBytes(UTF_8);
    return random.nextInt(3) == 0 ? damage(line) : line;
  }

  private byte[] damage(byte[] line) {
    int position = random.nextInt(line.length);
    byte noise = NOISE[random.nextInt(NOISE.length)];
    return switch (random.nextInt(4)) {
      case 0 -> Arrays.copyOf(line, position);
      case 1 -> ArrayUtils.remove(line, position);
      case 2 -> ArrayUtils.insert(position, line, noise);
      default -> ArrayUtils.insert(position, ArrayUtils.remove(line, position), noise);
    };
  }

  private String object(int depth) {
    boolean usualOrder = random.nextInt(3) > 0;
    return IntStream.range(0, random.nextInt(6))
        .mapToObj(
            index ->
                space()
                    + '"'
                    + (usualOrder ? KEYS.get(index) : pick(KEYS))
                    + '"'
                    + space()
                    + ":"
                    + space()
                    + value(depth + 1)
                    + space())
        .collect(joining(",", "{", "}"));
  }

  private String value(int depth) {
    return switch (random.nextInt(depth > 3 ? 4 : 6)) {
      case 0 -> pick(ATOMS);
      case 1, 2, 3 ->
          Stream.generate(() -> pick(PIECES))
              .limit(random.nextInt(6))
              .collect(joining("", "\"", "\""));
      case 4 -> object(depth);
      default ->
          Stream.generate(() -> space() + value(depth + 1))
              .limit(random.nextInt(4))
              .collect(joining(",", "[", space() + "]"));
    };
  }

  private String space() {
    return random.nextInt(12) == 0 ? pick(List.of(" ", "\t", "\r", "  ")) : "";
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
