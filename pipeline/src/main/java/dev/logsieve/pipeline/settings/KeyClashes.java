package dev.logsieve.pipeline.settings;

import com.typesafe.config.ConfigUtil;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds Spark keys of which one is a prefix of another, such as speculation and
 * speculation.quantile. HOCON keeps whichever comes last and its parser leaves no trace of the
 * other, so this walks the text, which is already known to be valid.
 */
final class KeyClashes {
  private static final Pattern TOKEN =
      Pattern.compile(
          "#.*|//.*|\"\"\"[\\s\\S]*?\"{3,}|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|\\$\\{[^}]*}"
              + "|[^\\s\\uFEFF\"{}\\[\\],=:#$/+]+|[^ \\t\\r\\uFEFF]");

  private final Deque<List<String>> objects = new ArrayDeque<>();
  private final Set<List<String>> assigned = new LinkedHashSet<>();
  private String key = "";
  private boolean afterKey;
  private boolean afterValue;
  private int listDepth;

  private KeyClashes() {}

  /** A message for each clash. */
  static List<String> in(String text) {
    KeyClashes walk = new KeyClashes();
    TOKEN.matcher(text).results().forEach(token -> walk.take(token.group()));
    List<String> messages = new ArrayList<>();
    for (List<String> shorter : walk.assigned) {
      for (List<String> longer : walk.assigned) {
        if (shorter.contains("spark")
            && longer.size() > shorter.size()
            && longer.subList(0, shorter.size()).equals(shorter)) {
          String below =
              String.join(".", longer.subList(longer.indexOf("spark") + 1, longer.size()));
          messages.add(
              String.join(".", longer)
                  + ": clashes with "
                  + String.join(".", shorter)
                  + ", and HOCON would drop one; quote it, as in spark { \""
                  + below
                  + "\" = ... }");
        }
      }
    }
    return messages;
  }

  private void take(String token) {
    listDepth += token.equals("[") ? 1 : token.equals("]") ? -1 : 0;
    if (listDepth > 0 || token.startsWith("#") || token.startsWith("//") || token.equals("+")) {
      return;
    }
    switch (token) {
      case "{" -> {
        objects.push(path());
        endEntry();
      }
      case "}" -> {
        objects.pop();
        endEntry();
      }
      case "=", ":" -> afterKey = true;
      case "\n", "," -> {
        if (afterValue) {
          endEntry();
        }
      }
      default -> word(token);
    }
  }

  private void word(String token) {
    if (afterKey && !afterValue && !token.startsWith("${")) {
      assigned.add(path());
    }
    afterValue |= afterKey || (key.isEmpty() && token.equals("include"));
    if (!afterValue) {
      key += token;
    }
  }

  private List<String> path() {
    List<String> path = new ArrayList<>(objects.isEmpty() ? List.of() : objects.getFirst());
    if (!key.isEmpty()) {
      path.addAll(ConfigUtil.splitPath(key));
    }
    return path;
  }

  private void endEntry() {
    key = "";
    afterKey = false;
    afterValue = false;
  }
}
