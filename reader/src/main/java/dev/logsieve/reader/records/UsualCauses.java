package dev.logsieve.reader.records;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.logsieve.reader.json.RejectReason;
import dev.logsieve.reader.json.Slice;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Recognises, from a line that was rejected, the common ways in which a whole file is wrong. */
public final class UsualCauses {
  private static final Map<String, String> SIGNATURES =
      Map.of(
          "7z\u00bc\u00af",
          "a 7z archive: unpack it",
          "Rar!",
          "a RAR archive: unpack it",
          "\u001f\u009d",
          "the output of compress: unpack it",
          "PAR1",
          "Parquet, not text");

  private UsualCauses() {}

  /** What a file may be that is not text. Its first bytes prove nothing, so this only explains. */
  public static Optional<String> ofContent(Slice start) {
    String head = head(start);
    for (Map.Entry<String, String> signature : SIGNATURES.entrySet()) {
      if (head.startsWith(signature.getKey())) {
        return Optional.of("The file looks like " + signature.getValue() + ".");
      }
    }
    if (head.startsWith("\0\0\0\0")) {
      return Optional.of(
          "A log begins with zero bytes if it was truncated, as by copytruncate, and its writer"
              + " does not append.");
    }
    boolean wide =
        head.startsWith("\u00ff\u00fe")
            || head.startsWith("\u00fe\u00ff")
            || head.matches("(?s)\0?([^\0]\0){3}.*");
    return wide ? Optional.of("The file looks like UTF-16: save it as UTF-8.") : Optional.empty();
  }

  /** The likely cause and its remedy, or an empty text. */
  static String ofJson(Slice line, RejectReason reason, Supplier<String> formHint) {
    if (reason == RejectReason.NOT_UTF8) {
      return "The file may be in another encoding, such as Latin-1 or GBK: convert it to UTF-8.";
    }
    return reason == RejectReason.WRONG_TYPE || reason == RejectReason.RULE
        ? ""
        : ofContent(line)
            .orElseGet(
                () ->
                    head(line).matches("(?s).*\\\\x\\p{XDigit}{2}.*")
                        ? "\\x22 is how nginx escapes by default: add escape=json to its"
                            + " log_format."
                        : ofShape(head(line), formHint.get()));
  }

  private static String ofShape(String head, String formHint) {
    if (formHint.isEmpty() && head.matches("(?s)\\s*\\{.*},\\s*")) {
      return "The line ends in a comma, as if it were cut from an array: remove the commas.";
    }
    return formHint;
  }

  private static String head(Slice line) {
    return new String(line.bytes(), line.start(), Math.min(line.length(), 4096), ISO_8859_1);
  }
}
