package dev.logsieve.reader.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.logsieve.reader.json.RejectReason;
import dev.logsieve.reader.json.Slice;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Recognises, from a line that was rejected, the common ways in which a whole file is wrong. */
public final class UsualCauses {
  private static final Map<String, String> SIGNATURES =
      Map.of(
          "\u001f\u008b",
          "gzip: give it the ending .gz",
          "BZh9",
          "bzip2: give it the ending .bz2",
          "(\u00b5/\u00fd",
          "zstd: give it the ending .zst",
          "PK\u0003\u0004",
          "a zip archive or a workbook: unpack it, or save it as text",
          "\u00fd7zXZ",
          "xz: give it the ending .xz",
          "\u0004\"M\u0018",
          "lz4: give it the ending .lz4",
          "PAR1",
          "Parquet, not text");

  private static final Pattern PRETTY =
      Pattern.compile("(?s)\\s*(\\{|[}\\]],?|\"[^\"]*\"\\s*:.*)\\s*");

  private UsualCauses() {}

  /** What a file may be that is not text. Its first bytes prove nothing, so this only explains. */
  public static Optional<String> ofContent(Slice start) {
    String head = head(start);
    for (Map.Entry<String, String> signature : SIGNATURES.entrySet()) {
      if (head.startsWith(signature.getKey())) {
        return Optional.of("The file looks like " + signature.getValue() + ".");
      }
    }
    boolean wide =
        head.startsWith("\u00ff\u00fe")
            || head.startsWith("\u00fe\u00ff")
            || head.matches("(?s)\0?([^\0]\0){3}.*");
    return wide ? Optional.of("The file looks like UTF-16: save it as UTF-8.") : Optional.empty();
  }

  /** The likely cause and its remedy, or an empty text. */
  public static String ofJson(Slice line, RejectReason reason) {
    if (reason == RejectReason.NOT_UTF8) {
      return "The file may be in another encoding, such as Latin-1 or GBK: convert it to UTF-8.";
    }
    return reason == RejectReason.WRONG_TYPE
        ? ""
        : ofContent(line).orElseGet(() -> ofText(head(line)));
  }

  private static String ofText(String head) {
    if (head.matches("(?s).*}\\s*\r\\s*\\{.*")) {
      return "The file looks like it has CR-only line ends: convert them to LF.";
    }
    if (head.matches("(?s)\\s*\\[\\s*(\\{.*|]\\s*)?|\\s*\\{.*},\\s*")) {
      return "The file looks like one JSON array, not JSON lines: convert it with jq -c '.[]'.";
    }
    if (PRETTY.matcher(head).matches()) {
      return "The file looks like pretty-printed JSON, not JSON lines: convert it with jq -c .";
    }
    if (head.matches("(?s).*\\\\x\\p{XDigit}{2}.*")) {
      return "\\x22 is how nginx escapes by default: add escape=json to its log_format.";
    }
    return "";
  }

  private static String head(Slice line) {
    return new String(line.bytes(), line.start(), Math.min(line.length(), 4096), ISO_8859_1);
  }
}
