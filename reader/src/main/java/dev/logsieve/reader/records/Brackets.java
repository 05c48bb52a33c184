package dev.logsieve.reader.records;

import dev.logsieve.reader.json.JsonSyntax;
import java.io.IOException;

/**
 * Follows the strings and brackets of JSON that the scanner did not take, because it is malformed,
 * has line breaks, or is not yet all in the buffer. It checks nothing, and only finds where a value
 * ends.
 */
final class Brackets {
  private final Window window;
  private long depth;

  /** A bit for each open container, with the innermost lowest. It is set for an array. */
  private long arrays;

  private boolean inString;

  /** The last byte that was not white space. */
  private int last;

  /** Whether a line break has come since then. */
  private boolean onNewLine;

  Brackets(Window window) {
    this.window = window;
  }

  static boolean isSpace(int next) {
    return next == ' ' || next == '\n' || next == '\r' || next == '\t';
  }

  boolean isBalanced() {
    return depth <= 0 && !inString;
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
    // A valid string may end in these braces, but then no key follows its quote.
    return inString
        ? window.peek(1) == '"' && ",:]} \t\r\n".indexOf(window.peek(2)) < 0
        : depth <= 0 || (arrays & 1) == 0;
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
    } else if (inString) {
      if (next == '\\' && window.peek() >= ' ') {
        window.position++;
      }
    } else if (next == '{' || next == '[') {
      depth++;
      arrays = arrays << 1 | (next == '[' ? 1 : 0);
    } else if (next == '}' || next == ']') {
      depth--;
      arrays >>>= 1;
    }
    onNewLine = next == '\n' || (onNewLine && isSpace(next));
    last = isSpace(next) ? last : next;
  }

  /**
   * The quick way over a valid string that is all in the buffer, and in which no object can begin.
   */
  private boolean skipString() {
    int end = JsonSyntax.skipString(window.bytes, window.position - 1);
    if (end < 0 || window.bytes[end - 2] == '{') {
      return false;
    }
    window.position = end;
    return true;
  }
}
