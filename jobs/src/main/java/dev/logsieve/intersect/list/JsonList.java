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
import java.util.regex.Pattern;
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

  private static final Pattern START =
      Pattern.compile("\ufeff?\\s*(\\{\\s*\"|\\[\\s*([\"{\\[\\]]|\\d+\\s*,))");
  private static final Pattern IP_ADDRESS = Pattern.compile("\\p{XDigit}*[.:][\\p{XDigit}.:/]+");

  /** A jq filter for each place that has addresses. */
  private final Set<String> paths = new LinkedHashSet<>();

  private boolean hasBareAddress;
  private boolean hasRangeEnd;

  private JsonList() {}

  /** {@code head} is the start of the text, and {@code rest} is read only if that is JSON. */
  static void refuse(String file, byte[] head, InputStream rest) throws IOException {
    if (START.matcher(new String(head, 0, Math.min(head.length, 100), UTF_8)).lookingAt()) {
      JsonList list = new JsonList();
      list.read(
          new SequenceInputStream(
              new ByteArrayInputStream(head), CloseShieldInputStream.wrap(rest)));
      throw list.refusal(file);
    }
  }

  private void read(InputStream json) throws IOException {
    try (JsonParser parser = new JsonFactory().createParser(json)) {
      for (int tokens = 0;
          tokens < MOST_TOKENS && paths.size() < MOST_PATHS && parser.nextToken() != null;
          tokens++) {
        observe(
            parser.currentToken(),
            StringUtils.left(parser.getText(), 2000),
            parser.getParsingContext());
      }
    } catch (JsonProcessingException damaged) {
      // The paths so far still make a command.
    }
  }

  private void observe(JsonToken token, String text, JsonStreamContext place) {
    if (token == JsonToken.FIELD_NAME && IP_ADDRESS.matcher(text).matches()) {
      paths.add("(" + StringUtils.prependIfMissing(path(place.getParent()), ".") + " | keys[])");
    } else if (token == JsonToken.VALUE_STRING && CellKind.of(text).isAddress()) {
      paths.add(StringUtils.prependIfMissing(path(place), "."));
      hasBareAddress |= !text.contains("/");
    }
    hasRangeEnd |=
        token.isScalarValue()
            && place.inObject()
            && !text.contains("/")
            && SplitRanges.namesEnd(place.getCurrentName());
  }

  private UserException refusal(String file) {
    if (hasBareAddress && hasRangeEnd) {
      return UserException.data(
          "The list " + file + " is JSON, and its ranges of addresses seem to lie in two fields.",
          "Write each range on a line of its own, as in 203.0.113.0/24. For a network and a length,"
              + " jq's \"\\(.network)/\\(.length)\" does that.");
    }
    String filter =
        paths.isEmpty() || paths.size() == MOST_PATHS
            ? ".. | (objects | keys[]), scalars"
            : String.join(", ", paths) + " | strings";
    return UserException.data(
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
