package dev.logsieve.intersect.list;

import java.util.regex.Pattern;

/** What a cell of a list looks like. */
enum CellKind {
  EMPTY,
  URL,
  HOST_OR_PATH,
  NUMBER,
  OTHER;

  private static final Pattern WITH_SCHEME =
      Pattern.compile("(?i)(?:[a-z][a-z0-9+.-]*:)?//\\S[^\t]*");
  private static final String NAME =
      "(?:[\\p{L}\\p{M}\\p{N}_-]{1,63}[.\\u3002]){0,40}(?:\\p{L}[\\p{L}\\p{M}]+|xn--[\\w-]+)\\.?";
  private static final Pattern WITHOUT =
      Pattern.compile(
          "(?:(?=[^/?#:]*[.\\u3002][^/?#:])(?:\\*?\\.)?"
              + NAME
              + "|\\d{1,3}(?:\\.\\d{1,3}){3}|\\[?(?=[^/]*::|(?:\\p{XDigit}+:){6})[\\p{XDigit}:.]+]?)(?::\\d+)?(?:[/?#][^"
              + "\t]*)?|/[^\t]*");

  static CellKind of(String cell) {
    if (cell.isEmpty()) {
      return EMPTY;
    }
    if (WITH_SCHEME.matcher(cell).matches()) {
      return URL;
    }
    if (WITHOUT.matcher(BlockListSyntax.adblockHost(cell).orElse(cell)).matches()) {
      return HOST_OR_PATH;
    }
    return cell.matches("-?[\\d.,]+") ? NUMBER : OTHER;
  }

  boolean isAddress() {
    return this == URL || this == HOST_OR_PATH;
  }
}
