package dev.logsieve.reader.records;

import dev.logsieve.reader.json.JsonSyntax;
import java.io.IOException;

/**
 * Follows the strings and brackets of JSON that the scanner did not take, because it is malformed,
 * has line breaks, or is not yet all in the buffer. It checks nothing, and only finds where a value
 * ends.
 */
final class Brackets {
  private static final String AFTER_STRING = ",:]} \t\r\n";

  private final Window window;
  private long depth;

  /** A bit for each open container, with the innermost lowest. It is set for an array. */
  private long arrays;

  private boolean inString;

  /** Whether a string was followed by what cannot follow one. */
  private boolean hasWrongQuotes;

  /** The last byte that was not white space. */
  private int last;

  /** Whether a line break has come since then. */
  private boolean onNewLine;

  /** The offset up to which glued objects are known to be the elements of an array. */
  private long elementsEnd;

  Brackets(Window window) {
    this.window = window;
  }

  static boolean isSpace(int next) {
    return next == ' ' || next == '\n' || next == '\r' || next == '\t';
  }

  /**
   * Whether the value ends here. If its quotes are wrong, braces in a string can seem to end it.
   */
  boolean isAtEnd() throws IOException {
    return depth <= 0
        && !inString
        && !(hasWrongQuotes && window.peek() == '{' && !opensLikeRecord());
  }

  boolean isInString() {
    return inString;
  }

  /**
   * Whether another top-level object begins at the position. After a value that was cut short, that
   * is where one object is glued to the end of another, which valid JSON never has.
   */
  boolean isAtNextObject() throws IOException {
    if (last != '}' || window.peek() != '{') {
      return false;
    }
    if (inString) {
      return opensWithKey();
    }
    return (arrays & 1) == 0 ? opensLikeRecord() : !onNewLine && opensWithKey() && !isAtElements();
  }

  /** How far ahead the first byte is that follows a brace and any spaces on its line. */
  static int afterBrace(Window window) throws IOException {
    int ahead = 1;
    while (ahead < Window.AHEAD && (window.peek(ahead) == ' ' || window.peek(ahead) == '\t')) {
      ahead++;
    }
    return ahead;
  }

  /** Whether the brace at the position begins JSON, and not a text such as { port: 3000 }. */
  static boolean beginsObject(Window window) throws IOException {
    int ahead = afterBrace(window);
    return JsonRecord.beginsObject(window.peek(ahead), window.peek(ahead + 1));
  }

  private boolean opensLikeRecord() throws IOException {
    return opensWithKey() || isSpace(window.peek(afterBrace(window)));
  }

  /**
   * A valid string may end in a brace, but then no key follows its quote. A key such as ":path"
   * begins like what follows a string, and is known by its colon and value.
   */
  private boolean opensWithKey() throws IOException {
    int quote = afterBrace(window);
    if (window.peek(quote) != '"') {
      return false;
    }
    if (AFTER_STRING.indexOf(window.peek(quote + 1)) < 0) {
      return true;
    }
    window.peek(Window.AHEAD);
    int keyEnd = JsonSyntax.skipString(window.bytes, window.position + quote);
    int value = keyEnd < 0 ? keyEnd : JsonSyntax.skipColon(window.bytes, keyEnd);
    return value >= 0
        && value < window.position + Window.AHEAD
        && "\"{[-0123456789tfn".indexOf(window.bytes[value]) >= 0;
  }

  /**
   * Whether the array soon goes on after the glued objects. It then only lacks commas, and its
   * elements must not be taken for records.
   */
  private boolean isAtElements() throws IOException {
    if (window.offset() >= elementsEnd) {
      window.peek(Window.AHEAD);
      byte[] bytes = window.bytes;
      int limit = window.position + Window.AHEAD;
      int next = window.position;
      while (next >= 0 && next < limit && bytes[next] == '{') {
        int end = JsonSyntax.skipValue(bytes, next, 0);
        next = end < 0 ? end : JsonSyntax.skipSpace(bytes, end);
      }
      if (next >= 0 && next < limit && (bytes[next] == ']' || bytes[next] == ',')) {
        elementsEnd = window.offset() + next - window.position;
      }
    }
    return window.offset() < elementsEnd;
  }

  /**
   * Whether an object opens a line after a comma, where valid JSON has none. The element before it
   * lacks a quote or a brace.
   */
  boolean isAtNextElement() throws IOException {
    return onNewLine && last == ',' && window.peek() == '{' && (inString || (arrays & 1) == 0);
  }

  /**
   * Steps over the byte at the position, or a whole string. It never steps over a later line feed.
   */
  void step() throws IOException {
    int next = window.peek();
    window.position++;
    if (next == '"') {
      inString = !inString && !skipString();
      hasWrongQuotes |= !inString && AFTER_STRING.indexOf(window.peek()) < 0;
    } else if (inString && next == '\n' && (last == '{' || last == '[') && !onNewLine) {
      // The string was cut short, and a pretty-printed value is glued to it.
      inString = false;
      open(last);
    } else if (inString) {
      if (next == '\\' && window.peek() >= ' ') {
        window.position++;
      }
    } else if (next == '{' || next == '[') {
      open(next);
    } else if (next == '}' || next == ']') {
      depth--;
      arrays >>>= 1;
    }
    onNewLine = next == '\n' || (onNewLine && isSpace(next));
    last = isSpace(next) ? last : next;
  }

  /**
   * The quick way over an object in the outermost brackets, if it is valid and all in the buffer.
   */
  boolean skipElement() throws IOException {
    int end =
        depth == 1 && !inString && window.peek() == '{'
            ? JsonSyntax.skipValue(window.bytes, window.position, 0)
            : -1;
    if (end < 0) {
      return false;
    }
    window.position = end;
    last = '}';
    onNewLine = false;
    return true;
  }

  private void open(int bracket) {
    depth++;
    arrays = arrays << 1 | (bracket == '[' ? 1 : 0);
  }

  /**
   * The quick way over a valid string that is all in the buffer, and in which no object can begin.
   */
  private boolean skipString() {
    int end = JsonSyntax.skipString(window.bytes, window.position - 1);
    if (end < 0 || window.bytes[end - 2] == '{' || window.bytes[end - 2] == ' ') {
      return false;
    }
    window.position = end;
    return true;
  }
}
