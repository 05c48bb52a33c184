package dev.logsieve.reader.records;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * A random log in one form, with the records and rejects that it holds. It shares no code with the
 * reader.
 */
final class RandomLog {
  static final int LIMIT = 300;
  static final List<String> FORMS =
      List.of(
          "lines",
          ".",
          ".[]",
          ".Records[]",
          ".a[].b[]",
          ".events[].message",
          "docker",
          "cri",
          "prefixed");

  /** For each record in order: its id and any envelope's tag, or the reason for its rejection. */
  final List<String> expected = new ArrayList<>();

  private final StringBuilder text = new StringBuilder();
  private final Random random;
  private final String lineEnd;
  private int nextId;

  RandomLog(String form, long seed) {
    random = new Random(seed);
    lineEnd = random.nextInt(4) == 0 ? "\r\n" : "\n";
    text.append(random.nextInt(8) == 0 ? latin1("\ufeff") : "");
    if (form.equals("docker") || form.equals("cri")) {
      container(form);
      return;
    }
    for (int count = 1 + random.nextInt(25); count > 0; count--) {
      switch (form) {
        case "lines" ->
            text.append(record("", "")).append(pick("", " ", lineEnd, lineEnd, lineEnd));
        case "prefixed" -> prefixed();
        default ->
            text.append(document(form)).append(pick("", lineEnd, lineEnd, lineEnd + lineEnd));
      }
    }
  }

  /**
   * The text is held as one character for each byte, so that it can be cut inside a UTF-8
   * character.
   */
  private static String latin1(String unicode) {
    return new String(unicode.getBytes(UTF_8), ISO_8859_1);
  }

  byte[] bytes() {
    return text.toString().getBytes(ISO_8859_1);
  }

  byte[] bytesWithNoMark() {
    return StringUtils.removeStart(text.toString(), latin1("\ufeff")).getBytes(ISO_8859_1);
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  /** {@code space} goes between its tokens. One in five is bad. */
  private String record(String tag, String space) {
    int id = nextId++;
    int kind = random.nextInt(10);
    String value =
        switch (kind) {
          case 0 -> pick("oops", "[1,]", "\"\\q\"", "{\"a\"}");
          case 1 -> '"' + "x".repeat(LIMIT + random.nextInt(9000)) + '"';
          default ->
              pick(
                  "1.5",
                  "[{},{\"id\":-1}]",
                  "\"}{\"",
                  "\"}{}{\"",
                  "[{\"id\":-1},{\"id\":-1},{\"id\":-1}]",
                  "\"\\\"}]\\\\\"",
                  latin1("\"\u65e5\u672c\\n\""),
                  "{\"id\":-1,\"b\":[]}");
        };
    expected.add(kind == 0 ? "malformed" : kind == 1 ? "too_long" : id + tag);
    return "{" + space + "\"v\":" + value + "," + space + "\"id\":" + id + space + "}";
  }

  private void prefixed() {
    String prefix = pick("", "Dec 30 web1 app[7]:", "[{main}]", "{\"k\":1} said", "a\tb");
    text.append(prefix).append(' ').append(record("@" + prefix, "")).append(lineEnd);
    if (text.length() - text.lastIndexOf("\n", text.length() - 2) > LIMIT) {
      expected.set(expected.size() - 1, "too_long");
    }
  }

  private static String quoted(String plain) {
    return '"'
        + plain
            .replace("\\", "\\\\")
            .replace("\"", "\\\"")
            .replace("\n", "\\n")
            .replace("\r", "\\r")
        + '"';
  }

  private String array(String space, Supplier<String> element) {
    return Stream.generate(element)
        .limit(random.nextInt(4))
        .collect(joining("," + space, "[" + space, space + "]"));
  }

  /** The tag comes before or after the records. */
  private String object(String space, String tag, String key, Supplier<String> value) {
    String own = "\"tag\":\"" + tag + '"';
    String records = '"' + key + "\":" + value.get();
    return "{"
        + space
        + (random.nextBoolean() ? own + "," + space + records : records + "," + space + own)
        + space
        + "}";
  }

  private String document(String form) {
    String space = pick("", "", lineEnd, lineEnd + "  ");
    String tag = "t" + nextId;
    if (!form.equals(".") && random.nextInt(10) == 0) {
      expected.add("missing_path");
      return "{\"other\":[{\"id\":-1}]}";
    }
    return switch (form) {
      case "." -> record("", space);
      case ".[]" -> array(space, () -> record("", space));
      case ".Records[]" ->
          object(space, tag, "Records", () -> array(space, () -> record("@" + tag, space)));
      case ".a[].b[]" ->
          object(
              space,
              "outer",
              "a",
              () ->
                  array(
                      space,
                      () ->
                          object(
                              space,
                              tag,
                              "b",
                              () -> array(space, () -> record("@" + tag, space)))));
      default ->
          object(
              space,
              tag,
              "events",
              () ->
                  array(
                      space,
                      () ->
                          "{\"message\":"
                              + quoted(record("@" + tag, space) + pick("", "\n"))
                              + "}"));
    };
  }

  /** Each stream has its own printed line under way, and the next part comes from either. */
  private void container(String form) {
    String[] left = {null, null};
    int[] places = new int[2];
    for (int count = 1 + random.nextInt(80); count > 0; count--) {
      int stream = random.nextInt(5) == 0 ? 1 : 0;
      String name = stream == 0 ? "stdout" : "stderr";
      if (left[stream] == null) {
        places[stream] = expected.size();
        left[stream] = record("@" + name, "");
      }
      boolean partial = random.nextInt(3) == 0;
      String part =
          left[stream].substring(
              0, partial ? random.nextInt(left[stream].length() + 1) : left[stream].length());
      left[stream] = partial ? left[stream].substring(part.length()) : null;
      text.append(
              form.equals("cri")
                  ? "2026-12-30T10:00:00Z " + name + (partial ? " P " : " F ") + part
                  : "{\"log\":"
                      + quoted(partial ? part : part + "\n")
                      + ",\"stream\":\""
                      + name
                      + pick("\"}", "\",\"time\":\"2026\"}"))
          .append(lineEnd);
    }
    for (int stream = 0; stream < 2; stream++) {
      if (left[stream] != null) {
        expected.set(places[stream], "malformed");
      }
    }
  }
}
