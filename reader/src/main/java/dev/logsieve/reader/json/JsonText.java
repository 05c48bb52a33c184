package dev.logsieve.reader.json;

/** Turns a value that the scanner has checked into text. The result holds until the next call. */
public final class JsonText {
  private static final int REPLACEMENT = 0xfffd;
  private static final int ESCAPED_QUOTE = '"' << 8 | '\\';

  private final Slice text = new Slice();
  private final TextBuffer unescaped = new TextBuffer();

  /** Whether the value is {@code null} or {@code NaN}. */
  public static boolean isNull(byte[] bytes, int start) {
    return (bytes[start] | 0x20) == 'n';
  }

  /** Whether the value is one of the ways in which logs write "no value" in a typed field. */
  public static boolean isPlaceholder(Slice text) {
    return text.isEmpty() || (text.length() == 1 && text.bytes()[text.start()] == '-');
  }

  /** A string's content, or any other value as it is written. */
  public Slice decode(byte[] bytes, int start, int end) throws Rejection {
    if (bytes[start] == '"' && Bytes.isPlain(bytes, start + 1, end - 1)) {
      return text.set(bytes, start + 1, end - 1);
    }
    if (!Bytes.isUtf8(bytes, start, end)) {
      throw new Rejection(RejectReason.NOT_UTF8, "is not UTF-8");
    }
    return bytes[start] == '"' ? unescape(bytes, start, end) : text.set(bytes, start, end);
  }

  /** {@link #string} for a field that is present. */
  public Slice string(byte[] bytes, Field field) throws Rejection {
    return field.isPlain
        ? text.set(bytes, field.start + 1, field.end - 1)
        : string(bytes, field.start, field.end);
  }

  /** {@link #scalar} for a field that is present. */
  public Slice scalar(byte[] bytes, Field field) throws Rejection {
    return field.isPlain
        ? text.set(bytes, field.start + 1, field.end - 1).trim()
        : scalar(bytes, field.start, field.end);
  }

  /** Like {@link #decode}, for a value that is to stay text. Infinity is not JSON text. */
  public Slice string(byte[] bytes, int start, int end) throws Rejection {
    if (bytes[start] == 'I' || (bytes[start] == '-' && bytes[start + 1] == 'I')) {
      throw Rejection.wrongType("fits only DOUBLE and FLOAT");
    }
    return decode(bytes, start, end);
  }

  /** Like {@link #decode}, for a value that is to be parsed, which checks it further. */
  public Slice scalar(byte[] bytes, int start, int end) throws Rejection {
    return bytes[start] == '"' ? decode(bytes, start, end).trim() : text.set(bytes, start, end);
  }

  /** The content of a string that is given with its quotes. UTF-8 is not checked. */
  public Slice unescape(byte[] bytes, int start, int end) {
    int last = end - 1;
    if (Bytes.find(bytes, start + 1, last, '\\') == last) {
      return text.set(bytes, start + 1, last);
    }
    unescaped.clear();
    unescape(bytes, start, end, unescaped);
    return unescaped.view(text);
  }

  /**
   * Appends the content of the string at {@code quote}, which ends before {@code limit}. Returns
   * what {@link JsonSyntax#skipString} would. UTF-8 is not checked.
   *
   * <p>JSON inside a string has an escaped quote every few bytes. The processor cannot predict
   * where, so each step copies a word, or a part of one and an escaped quote, with no branch
   * between the two.
   */
  public static int unescape(byte[] bytes, int quote, int limit, TextBuffer unescaped) {
    byte[] target = unescaped.withRoom(limit - quote + 2 * Long.BYTES);
    int position = appendRun(bytes, quote + 1, unescaped);
    int length = unescaped.length();
    while (true) {
      long word = Bytes.word(bytes, position);
      int run = Long.numberOfTrailingZeros(JsonSyntax.specialBytes(word)) >>> 3;
      int special = 1 - (run >>> 3);
      Bytes.setWord(target, length, word);
      length += run;
      position += run;
      if ((((short) Bytes.word(bytes, position) ^ ESCAPED_QUOTE) & -special) == 0) {
        target[length] = '"';
        length += special;
        position += 2 * special;
        continue;
      }
      unescaped.setLength(length);
      if (bytes[position] == '"') {
        return position + 1;
      }
      if (JsonSyntax.skipEscape(bytes, position) < 0) {
        return ~position;
      }
      position = appendRun(bytes, appendEscape(bytes, position, unescaped), unescaped);
      length = unescaped.length();
    }
  }

  /**
   * Appends the text up to the next escape or quote, which in prose is far away. Returns where it
   * ends.
   */
  private static int appendRun(byte[] bytes, int start, TextBuffer unescaped) {
    int end = JsonSyntax.nextSpecial(bytes, start);
    unescaped.append(bytes, start, end);
    return end;
  }

  /**
   * Appends JSON without the line breaks and the indentation between its tokens. It need not be
   * valid, and stays invalid if it is not.
   */
  public static void appendOnOneLine(byte[] bytes, int start, int end, TextBuffer line) {
    int position = start;
    boolean inString = false;
    for (int lineFeed = Bytes.find(bytes, start, end, '\n');
        lineFeed < end;
        lineFeed = Bytes.find(bytes, position, end, '\n')) {
      for (int index = position; index < lineFeed; index++) {
        inString ^= bytes[index] == '"';
        index += inString && bytes[index] == '\\' ? 1 : 0;
      }
      int kept = lineFeed > position && bytes[lineFeed - 1] == '\r' ? lineFeed - 1 : lineFeed;
      line.append(bytes, position, kept);
      boolean afterPunctuation = kept == position || "{[,:".indexOf(bytes[kept - 1]) >= 0;
      position = lineFeed + 1;
      while (position < end && (bytes[position] == ' ' || bytes[position] == '\t')) {
        position++;
      }
      if (inString) {
        // A string may no more hold this than a line feed.
        line.append('\r');
      } else if (!afterPunctuation
          && position < end
          && bytes[position] != '}'
          && bytes[position] != ']') {
        line.append(' ');
      }
    }
    line.append(bytes, position, end);
  }

  private static int appendEscape(byte[] bytes, int backslash, TextBuffer unescaped) {
    byte kind = bytes[backslash + 1];
    if (kind != 'u') {
      unescaped.append(
          switch (kind) {
            case 'b' -> '\b';
            case 'f' -> '\f';
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            default -> kind;
          });
      return backslash + 2;
    }
    char unit = (char) JsonSyntax.hexadecimal(bytes, backslash + 2);
    int next = backslash + 6;
    if (Character.isHighSurrogate(unit) && bytes[next] == '\\' && bytes[next + 1] == 'u') {
      char low = (char) JsonSyntax.hexadecimal(bytes, next + 2);
      if (Character.isLowSurrogate(low)) {
        appendCodePoint(Character.toCodePoint(unit, low), unescaped);
        return next + 6;
      }
    }
    appendCodePoint(Character.isSurrogate(unit) ? REPLACEMENT : unit, unescaped);
    return next;
  }

  private static void appendCodePoint(int codePoint, TextBuffer unescaped) {
    int continuations = codePoint < 0x80 ? 0 : codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
    int lead = continuations == 0 ? 0 : 0xff80 >> continuations;
    unescaped.append(lead | (codePoint >> (6 * continuations)));
    for (int index = continuations - 1; index >= 0; index--) {
      unescaped.append(0x80 | ((codePoint >> (6 * index)) & 0x3f));
    }
  }
}
