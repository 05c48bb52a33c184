package dev.logsieve.intersect.list;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import dev.logsieve.reader.error.UserException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.LinkedHashSet;
import java.util.Set;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.StringEscapeUtils;

/**
 * Refuses a list that is JSON, as cloud providers publish their ranges, and says how to convert it.
 */
final class JsonList {
  /** Enough to see all the fields of such a list. */
  private static final int MOST_TOKENS = 2_000_000;

  private static final int MOST_PATHS = 100;

  private JsonList() {}

  /** {@code head} is the start of the text, and {@code rest} is read only if that is JSON. */
  static void refuse(String file, byte[] head, InputStream rest) throws IOException {
    String start =
        StringUtils.removeStart(new String(head, 0, Math.min(head.length, 100), UTF_8), "\ufeff")
            .strip();
    if (!start.matches("(?s)(\\{\\s*\"|\\[\\s*([\"{\\[\\]]|\\d+\\s*,)).*")) {
      return;
    }
    Set<String> paths = new LinkedHashSet<>();
    boolean hasBareAddress = false;
    boolean hasRangeEnd = false;
    try (JsonParser parser =
        new JsonFactory()
            .createParser(
                new SequenceInputStream(
                    new ByteArrayInputStream(head), CloseShieldInputStream.wrap(rest)))) {
      for (int tokens = 0;
          tokens < MOST_TOKENS && paths.size() < MOST_PATHS && parser.nextToken() != null;
          tokens++) {
        String text =
            parser.currentToken().isScalarValue() || parser.hasToken(JsonToken.FIELD_NAME)
                ? StringUtils.left(parser.getText(), 2000)
                : "";
        JsonStreamContext place = parser.getParsingContext();
        if (parser.hasToken(JsonToken.FIELD_NAME)
            && text.matches("[\\p{XDigit}]*[.:][\\p{XDigit}.:/]+")) {
          paths.add(
              "(" + StringUtils.prependIfMissing(path(place.getParent()), ".") + " | keys[])");
        } else if (parser.hasToken(JsonToken.VALUE_STRING) && CellKind.of(text).isAddress()) {
          paths.add(StringUtils.prependIfMissing(path(place), "."));
          hasBareAddress |= !text.contains("/");
        }
        hasRangeEnd |=
            parser.currentToken().isScalarValue()
                && place.inObject()
                && !text.contains("/")
                && SplitRanges.namesEnd(place.getCurrentName());
      }
    } catch (JsonProcessingException damaged) {
      // The paths so far still make a command.
    }
    if (hasBareAddress && hasRangeEnd) {
      throw UserException.data(
          "The list " + file + " is JSON, and its ranges of addresses seem to lie in two fields.",
          "Write each range on a line of its own, as in 203.0.113.0/24. For a network and a length,"
              + " jq's \"\\(.network)/\\(.length)\" does that.");
    }
    String filter =
        paths.isEmpty() || paths.size() == MOST_PATHS
            ? ".. | (objects | keys[]), scalars"
            : String.join(", ", paths) + " | strings";
    throw UserException.data(
        "The list " + file + " is JSON, and a list must have one entry on each line.",
        "Convert it: jq -r "
            + quoted(filter)
            + " "
            + quoted(file)
            + " > list.txt\n"
            + "Then remove any lines that are not entries. Without jq, logsieve query --format"
            + " csv can select them.");
  }

  /** The place of a value, as jq spells it. */
  private static String path(JsonStreamContext context) {
    if (context.inRoot()) {
      return "";
    }
    String key = context.getCurrentName();
    return path(context.getParent())
        + (context.inArray()
            ? "[]?"
            : "."
                + (key.matches("[A-Za-z_]\\w*")
                    ? key
                    : '"' + StringEscapeUtils.escapeJson(key) + '"'));
  }

  private static String quoted(String word) {
    return "'" + word.replace("'", "'\\''") + "'";
  }
}
