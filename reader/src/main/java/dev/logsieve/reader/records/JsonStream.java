package dev.logsieve.reader.records;

import dev.logsieve.reader.json.JsonSyntax;
import dev.logsieve.reader.json.JsonText;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Steps through top-level JSON values of any size and layout, and finds the next one after damage.
 *
 * <p>A <b>boundary</b> is a bracket that opens a line, where the line before it ends in none of
 * {@code , : [} and in no space. In valid JSON only a top-level value can start there. Everything
 * here ends a value at a boundary, so a split can start at one without reading what comes before
 * it.
 */
final class JsonStream {
  final Window window;

  /**
   * Whether the value that {@link #skipValue} last found cut short may be followed by the next
   * element of its array.
   */
  boolean isAtNextElement;

  private final JsonText keys = new JsonText();

  JsonStream(Window window) {
    this.window = window;
  }

  boolean isAtBoundary() throws IOException {
    return window.behind(1) == '\n'
        && ",:[ \t\r\n".indexOf(window.behind(window.behind(2) == '\r' ? 3 : 2)) < 0
        && (window.peek() == '{' || window.peek() == '[');
  }

  /** Moves to the first boundary of a range, if it has one. */
  void skipToBoundary(long start, long end) throws IOException {
    window.skipToLine(start, end);
    while (window.offset() < end && window.peek() >= 0 && !isAtBoundary()) {
      window.skipToLine(window.offset() + 1, end);
    }
  }

  /** Moves to the next byte that is not white space, and returns it. Returns -1 at the end. */
  int skipSpace() throws IOException {
    int next = window.peek();
    while (next <= ' ' && Brackets.isSpace(next)) {

      window.position++;
      next = window.peek();
    }
    return next;
  }

  /** Steps over this byte if it is the next one that is not white space. */
  boolean skip(char wanted) throws IOException {
    boolean found = skipSpace() == wanted;
    window.position += found ? 1 : 0;
    return found;
  }

  static boolean canStartValue(int first) {
    return first >= 0 && first != ',' && first != ']' && first != '}';
  }

  /**
   * Steps over a value, which may be malformed inside its brackets. Returns false if it is cut
   * short, and then stands at the next value or at the end.
   */
  boolean skipValue() throws IOException {
    if ("{[\"".indexOf(window.peek()) < 0) {
      // The next document may be glued to a number that was cut short.
      while (canStartValue(window.peek())
          && !Brackets.isSpace(window.peek())
          && window.peek() != '{') {
        window.position++;
      }
      return true;
    }
    Brackets brackets = new Brackets(window);
    brackets.step();
    while (!brackets.isAtEnd()) {
      int next = window.peek();
      if (next < 0 || ((next == '{' || next == '[') && isAtNextValue(brackets))) {
        isAtNextElement = brackets.isAtNextElement();
        return false;
      }
      if (!brackets.skipElement()) {
        brackets.step();
      }
    }
    return true;
  }

  private boolean isAtNextValue(Brackets brackets) throws IOException {
    return isAtBoundary()
        || brackets.isAtNextObject()
        || brackets.isAtNextElement()
        || (brackets.isInString() && window.behind(1) == '\n' && window.peek() == '{');
  }

  /**
   * Steps over a key, and returns it. Returns null as {@link #skipValue} returns false. A key that
   * is very long or malformed is given as its quote.
   */
  @Nullable String key() throws IOException {
    long start = window.offset();
    if (!skipValue()) {
      return null;
    }
    long length = window.offset() - start;
    return length <= Window.BEHIND
            && JsonSyntax.skipString(window.bytes, window.position - (int) length)
                == window.position
        ? keys.unescape(window.bytes, window.position - (int) length, window.position).toString()
        : "\"";
  }

  /** After damage, moves to where the next top-level value most likely begins, or to the end. */
  void skipDamage() throws IOException {
    for (int last = 0; window.peek() >= 0 && !isAtBoundary(); window.position++) {
      int next = window.peek();
      if (last == '}'
          && next == '{'
          && "\"\r\n".indexOf(window.peek(Brackets.afterBrace(window))) >= 0) {
        return;
      }
      last = Brackets.isSpace(next) ? last : next;
    }
  }
}
