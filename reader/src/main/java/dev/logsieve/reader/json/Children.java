package dev.logsieve.reader.json;

/** Walks the elements of an array, or the members of an object, that the scanner has checked. */
public final class Children {
  private final byte[] bytes;
  private final boolean keyed;
  private int keyStart;
  private int keyEnd;
  private int start;
  private int end;

  public Children(byte[] bytes, int bracket) {
    this.bytes = bytes;
    this.keyed = bytes[bracket] == '{';
    this.end = bracket + 1;
  }

  public boolean next() {
    int position = JsonSyntax.skipSpace(bytes, end);
    if (bytes[position] == '}' || bytes[position] == ']') {
      return false;
    }
    start = bytes[position] == ',' ? JsonSyntax.skipSpace(bytes, position + 1) : position;
    if (keyed) {
      keyStart = start;
      keyEnd = JsonSyntax.skipString(bytes, keyStart);
      start = JsonSyntax.skipColon(bytes, keyEnd);
    }
    end = JsonSyntax.skipValue(bytes, start, 0);
    return true;
  }

  public Slice key(JsonText decoder) throws Rejection {
    return decoder.decode(bytes, keyStart, keyEnd);
  }

  /** The key, with U+FFFD for any bytes that are not UTF-8. */
  public String name(JsonText decoder) {
    return decoder.unescape(bytes, keyStart, keyEnd).toString();
  }

  int keyStart() {
    return keyStart;
  }

  public int start() {
    return start;
  }

  public int end() {
    return end;
  }
}
