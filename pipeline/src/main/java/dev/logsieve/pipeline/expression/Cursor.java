package dev.logsieve.pipeline.expression;

import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.rows.FieldPath;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A position in an expression's text, and the tokens that can be taken there. */
public final class Cursor {
  private final String text;
  private int position;

  public Cursor(String text) {
    this.text = text;
  }

  public boolean atEnd() {
    while (position < text.length() && isSpace(text.charAt(position))) {
      position++;
    }
    return position == text.length();
  }

  private static boolean isSpace(char character) {
    return Character.isWhitespace(character) || Character.isSpaceChar(character);
  }

  boolean sees(String symbol) {
    return !atEnd() && text.startsWith(symbol, position);
  }

  public boolean take(String symbol) {
    boolean there = sees(symbol);
    position += there ? symbol.length() : 0;
    return there;
  }

  public void expect(String symbol) {
    if (!take(symbol)) {
      throw expected("'" + symbol + "'");
    }
  }

  /** Takes what the pattern matches here, and gives its first group. */
  Optional<String> take(Pattern pattern) {
    if (atEnd()) {
      return Optional.empty();
    }
    Matcher matcher = pattern.matcher(text).region(position, text.length());
    if (!matcher.lookingAt()) {
      return Optional.empty();
    }
    position = matcher.end();
    return Optional.of(matcher.group(1));
  }

  /** Names joined by dots. */
  public FieldPath field() {
    List<String> keys = new ArrayList<>();
    do {
      keys.add(name());
    } while (take("."));
    return new FieldPath(keys);
  }

  /** A bare name, or any text in backticks. */
  String name() {
    if (sees("`")) {
      return quoted('`');
    }
    int start = position;
    while (position < text.length() && Field.isBare(text.charAt(position))) {
      position++;
    }
    if (position == start) {
      throw expected("a name (in backticks if it has unusual characters)");
    }
    return text.substring(start, position);
  }

  /** The text between two quotes, in which a doubled quote stands for one. */
  String quoted(char quote) {
    StringBuilder content = new StringBuilder();
    while (true) {
      int closing = text.indexOf(quote, position + 1);
      if (closing < 0) {
        position = text.length();
        throw expected("a closing " + quote);
      }
      content.append(text, position + 1, closing);
      position = closing + 1;
      if (position == text.length() || text.charAt(position) != quote) {
        return content.toString();
      }
      content.append(quote);
    }
  }

  public IllegalArgumentException expected(String what) {
    String where = atEnd() ? "at the end" : "at \"" + text.substring(position) + "\"";
    return new IllegalArgumentException("expected " + what + " " + where + " of \"" + text + "\"");
  }
}
