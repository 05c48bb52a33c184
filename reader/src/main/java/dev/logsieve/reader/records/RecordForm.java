package dev.logsieve.reader.records;

import static java.util.stream.Collectors.joining;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.Values;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.StringEscapeUtils;
import org.jspecify.annotations.Nullable;

/**
 * Where the records of a file are, as the user gives it with {@code --records}. Its text is that
 * spelling.
 */
public sealed interface RecordForm extends Serializable {
  /** The forms that have a name. */
  enum Named implements RecordForm {
    LINES,
    DOCKER,
    CRI,
    PREFIXED;

    @Override
    public boolean hasEnvelope() {
      return this != LINES;
    }

    @Override
    public String toString() {
      return Messages.label(this);
    }
  }

  /** A path as in jq. Each step is a key, or is null for every element of an array. */
  record JsonPath(List<@Nullable String> steps) implements RecordForm {
    private static final String QUOTED = "\"(?:[^\"\\\\]|\\\\.)*\"";
    private static final String BARE = "[\\p{L}\\p{N}_@$-]+";
    private static final Pattern STEP =
        Pattern.compile(
            "\\G(?:\\.?\\[]|\\.(" + BARE + ")|\\.(" + QUOTED + ")|\\.?\\[(" + QUOTED + ")])");

    private static Optional<RecordForm> parse(String text) {
      List<@Nullable String> steps = new ArrayList<>();
      Matcher step = STEP.matcher(text);
      int end = text.equals(".") ? 1 : 0;
      while (step.find()) {
        String quoted = step.group(2) != null ? step.group(2) : step.group(3);
        steps.add(
            quoted == null
                ? step.group(1)
                : StringEscapeUtils.unescapeJson(quoted.substring(1, quoted.length() - 1)));
        end = step.end();
      }
      return text.startsWith(".") && end == text.length()
          ? Optional.of(new JsonPath(steps))
          : Optional.empty();
    }

    @Override
    public boolean hasEnvelope() {
      return steps.stream().anyMatch(Objects::nonNull);
    }

    @Override
    public String toString() {
      String path =
          steps.stream()
              .map(
                  key ->
                      key == null
                          ? "[]"
                          : "."
                              + (key.matches(BARE)
                                  ? key
                                  : '"' + StringEscapeUtils.escapeJson(key) + '"'))
              .collect(joining());
      return StringUtils.prependIfMissing(path, ".");
    }
  }

  /** Throws IllegalArgumentException if the text is no form. */
  static RecordForm parse(String typed) {
    String text = typed.strip();
    return Stream.<RecordForm>of(Named.values())
        .filter(form -> form.toString().equalsIgnoreCase(text))
        .findFirst()
        .or(() -> JsonPath.parse(text))
        .orElseThrow(
            () ->
                Values.wrong(
                    typed,
                    "lines, docker, cri, prefixed, or a path such as . or .[] or .Records[]"));
  }

  /** Whether anything lies around a record. If not, {@code _envelope} is a field like any other. */
  boolean hasEnvelope();
}
