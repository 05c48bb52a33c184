package dev.logsieve.reader.rows;

import static java.util.stream.Collectors.joining;

import dev.logsieve.reader.json.Children;
import dev.logsieve.reader.json.JsonText;
import dev.logsieve.reader.json.Numbers;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.json.Timestamps;
import java.math.BigInteger;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** All that the sampled values of one field had in common, from which a type is proposed. */
final class InferredType {
  /** An object with more keys than this is taken to use data as keys. */
  private static final int MOST_NESTED_KEYS = 300;

  private static final int MOST_TOP_KEYS = 2000;
  private static final int MOST_LEVELS = 30;
  private static final Pattern TIME_NAME = Pattern.compile("(?i)@?(time|ts|timestamp)");

  private enum Kind {
    BOOLEAN,
    WHOLE,
    /** Too long for a DOUBLE to hold every digit. */
    LONG_WHOLE,
    HUGE_WHOLE,
    FRACTION,
    DATE,
    TIME,
    TEXT,
    ARRAY,
    OBJECT
  }

  private final String name;
  private final int level;
  private final Timestamps times;
  private final JsonText text = new JsonText();
  private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
  private final Map<String, InferredType> members = new LinkedHashMap<>();
  private @Nullable InferredType element;
  private boolean overflowed;
  private boolean allTimes = true;

  InferredType(String name, int level, Timestamps times) {
    this.name = name;
    this.level = level;
    this.times = times;
  }

  /** Takes in a value that the scanner has checked. */
  void observe(byte[] bytes, int start, int end) {
    try {
      if (bytes[start] == '{' || bytes[start] == '[') {
        observeContainer(bytes, start);
      } else if (!JsonText.isNull(bytes, start)) {
        Slice value = text.scalar(bytes, start, end);
        if (!JsonText.isPlaceholder(value)) {
          boolean isTime = fits(value, times::parseMicros);
          allTimes &= isTime;
          kinds.add(bytes[start] == '"' ? quoted(value, isTime) : bare(value));
        }
      }
    } catch (Rejection notUtf8) {
      kinds.add(Kind.TEXT);
    }
  }

  private void observeContainer(byte[] bytes, int start) throws Rejection {
    boolean object = bytes[start] == '{';
    kinds.add(level >= MOST_LEVELS ? Kind.TEXT : object ? Kind.OBJECT : Kind.ARRAY);
    for (Children children = new Children(bytes, start); level < MOST_LEVELS && children.next(); ) {
      InferredType child = object ? member(children.key(text).toString()) : element();
      if (child != null) {
        child.observe(bytes, children.start(), children.end());
      }
    }
  }

  private @Nullable InferredType member(String key) {
    if (!members.containsKey(key)
        && members.size() >= (level == 0 ? MOST_TOP_KEYS : MOST_NESTED_KEYS)) {
      overflowed = true;
      return null;
    }
    return members.computeIfAbsent(key, added -> new InferredType(added, level + 1, times));
  }

  private InferredType element() {
    if (element == null) {
      element = new InferredType("", level + 1, times);
    }
    return element;
  }

  /** A quoted number stays text: it may be a code such as "0042". */
  private Kind quoted(Slice value, boolean isTime) {
    if (fits(value, times::parseDays)) {
      return Kind.DATE;
    }
    return isTime && !fits(value, Numbers::parseExact) ? Kind.TIME : Kind.TEXT;
  }

  private static Kind bare(Slice value) {
    String written = value.toString();
    if (written.matches("-?\\d{1,38}")) {
      int bits = new BigInteger(written).bitLength();
      return bits <= 53 ? Kind.WHOLE : bits < 64 ? Kind.LONG_WHOLE : Kind.HUGE_WHOLE;
    }
    if (written.equals("true") || written.equals("false")) {
      return Kind.BOOLEAN;
    }
    return !written.matches("-?\\d+") && fits(value, Numbers::parseDouble)
        ? Kind.FRACTION
        : Kind.TEXT;
  }

  private interface Parser {
    Object parse(Slice value) throws Rejection;
  }

  private static boolean fits(Slice value, Parser parser) {
    try {
      parser.parse(value);
      return true;
    } catch (Rejection misfit) {
      return false;
    }
  }

  boolean hasMembers() {
    return !members.isEmpty();
  }

  /** The members as DDL, with {@code between} after each name. */
  String columns(String between) {
    return members.values().stream()
        .map(member -> quoted(member.name) + between + member.type())
        .collect(joining(", "));
  }

  private static String quoted(String name) {
    return name.matches("[A-Za-z_]\\w*") ? name : Schemas.quote(name);
  }

  /** The narrowest type that takes every value seen. STRING takes anything. */
  private String type() {
    if (only(Kind.OBJECT)) {
      return overflowed || members.isEmpty()
          ? "MAP<STRING, STRING>"
          : "STRUCT<" + columns(": ") + ">";
    }
    if (only(Kind.ARRAY)) {
      return "ARRAY<" + element().type() + ">";
    }
    if (only(Kind.DATE)) {
      return "DATE";
    }
    boolean epochs =
        TIME_NAME.matcher(name).matches()
            && only(Kind.WHOLE, Kind.LONG_WHOLE, Kind.FRACTION, Kind.TIME);
    if (allTimes && (epochs || only(Kind.DATE, Kind.TIME))) {
      return "TIMESTAMP";
    }
    if (only(Kind.WHOLE, Kind.LONG_WHOLE, Kind.HUGE_WHOLE)) {
      return kinds.contains(Kind.HUGE_WHOLE) ? "DECIMAL(38,0)" : "BIGINT";
    }
    return only(Kind.WHOLE, Kind.FRACTION) ? "DOUBLE" : only(Kind.BOOLEAN) ? "BOOLEAN" : "STRING";
  }

  private boolean only(Kind... allowed) {
    return !kinds.isEmpty() && List.of(allowed).containsAll(kinds);
  }
}
