package dev.logsieve.reader.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and changes one nested member of a JSON object. All else keeps its spelling. */
public final class JsonMembers {
  private JsonMembers() {}

  /** {@code key} is as it is spelt, with its colon. */
  private record Member(String name, String key, String value) {}

  /** Empty unless the text is an object. */
  private static List<Member> members(@Nullable String json) {
    byte[] bytes = json == null ? null : checked(json);
    List<Member> members = new ArrayList<>();
    if (bytes != null && bytes[0] == '{') {
      JsonText decoder = new JsonText();
      for (Children member = new Children(bytes, 0); member.next(); ) {
        members.add(
            new Member(
                member.name(decoder),
                new String(bytes, member.keyStart(), member.start() - member.keyStart(), UTF_8),
                new String(bytes, member.start(), member.end() - member.start(), UTF_8)));
      }
    }
    return members;
  }

  /** The text as the scanner needs it, or null if it is not one JSON value. */
  private static byte @Nullable [] checked(String json) {
    Slice text = Slice.of(json.strip());
    TextBuffer line = new TextBuffer();
    JsonText.appendOnOneLine(text.bytes(), text.start(), text.end(), line);
    byte[] bytes = line.terminated();
    return JsonSyntax.skipValue(bytes, 0, 0) == line.length() ? bytes : null;
  }

  public static List<String> keys(String json) {
    return members(json).stream().map(Member::name).toList();
  }

  public static boolean isValid(String json) {
    return checked(json) != null;
  }

  /** The member's value as JSON, or null if there is none. Of a repeated key, the last counts. */
  public static @Nullable String get(@Nullable String json, List<String> keys) {
    String value = json;
    for (String key : keys) {
      value =
          members(value).stream()
              .filter(member -> member.name.equals(key))
              .map(Member::value)
              .reduce((first, later) -> later)
              .orElse(null);
    }
    return value;
  }

  /**
   * Sets the member, or removes it if {@code value} is null. An object that has no member left
   * becomes null.
   */
  public static @Nullable String with(
      @Nullable String json, List<String> keys, @Nullable String value) {
    if (keys.isEmpty()) {
      return value;
    }
    String inner = with(get(json, keys.subList(0, 1)), keys.subList(1, keys.size()), value);
    List<String> kept = new ArrayList<>();
    members(json).stream()
        .filter(member -> !member.name.equals(keys.get(0)))
        .forEach(member -> kept.add(member.key + member.value));
    if (inner != null) {
      kept.add(quoted(keys.get(0)) + ":" + inner);
    }
    return kept.isEmpty() ? null : "{" + String.join(",", kept) + "}";
  }

  public static String quoted(String text) {
    Slice plain = Slice.of(text);
    TextBuffer json = new TextBuffer();
    json.appendQuoted(plain.bytes(), plain.start(), plain.end());
    return json.view(plain).toString();
  }
}
