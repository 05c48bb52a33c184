package dev.logsieve.reader.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Content;
import dev.logsieve.reader.files.InputFile;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.files.Unpacker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Guesses a file's form from its first bytes. The guess only ever goes into a message. */
public final class FormHint {
  static final int SAMPLE_BYTES = 32 << 10;

  private static final Pattern CRI = Pattern.compile("\\d\\S+ std(out|err) [PF]\\b");
  private static final Pattern PREFIXED = Pattern.compile("[^{\"\\s].*\\{\\s*\".*}\\s*");
  private static final Pattern RECORDS_KEY = Pattern.compile("(?i).*(records|events|logs)");
  private static final Pattern TIME_KEY =
      Pattern.compile("(?i).*(time|stamp).*|date|created|ts?|.*_at");

  /** Of the usual wrappers, only CloudWatch's has other fields beside its records. */
  private static final String CLOUDWATCH_KEY = "logEvents";

  private static final Pattern LOG_KEY = Pattern.compile("(?i)@.*|level|severity|msg|message");
  private static final Set<List<String>> DOCKER =
      Set.of(List.of("log"), List.of("stream"), List.of("time"));

  /** The number of bytes of keys and values at or below each path. */
  private final Map<List<@Nullable String>, Long> sizes = new LinkedHashMap<>();

  /** The paths of objects, and of strings that hold one. */
  private final Set<List<@Nullable String>> objects = new HashSet<>();

  private boolean hasSeveralLines;
  private int values;

  private FormHint() {}

  /**
   * A sentence that gives the form to use, or an empty text if the first file with data suggests no
   * other one.
   */
  public static String of(Storage storage, List<InputFile> files, RecordFormat format)
      throws IOException {
    Optional<InputFile> first = files.stream().filter(file -> file.length() > 0).findFirst();
    if (first.isEmpty()) {
      return "";
    }
    try (Unpacker contents = new Unpacker(storage, Split.whole(first.get()))) {
      Content content = contents.next();
      return content == null ? "" : of(content.bytes().readNBytes(SAMPLE_BYTES), format);
    } catch (UserException forTheScanToReport) {
      return "";
    }
  }

  static String of(byte[] sample, RecordFormat format) {
    return guess(StringUtils.removeStart(new String(sample, UTF_8), "\ufeff").stripLeading())
        .filter(form -> !form.equals(format.form()))
        .map(
            form ->
                "The file looks like "
                    + describe(form)
                    + ": use "
                    + format.formOption()
                    + " "
                    + (form instanceof RecordForm.Named
                        ? form
                        : "'" + Messages.printable(form.toString()).replace("'", "'\\''") + "'")
                    + ".")
        .orElse("");
  }

  private static String describe(RecordForm form) {
    if (form instanceof RecordForm.JsonPath path) {
      return path.steps().isEmpty()
          ? "pretty-printed JSON"
          : path.steps().get(0) == null ? "one JSON array" : "records inside an envelope";
    }
    return switch ((RecordForm.Named) form) {
      case LINES -> "JSON lines";
      case DOCKER -> "Docker's log of a container";
      case CRI -> "Kubernetes' log of a container";
      case PREFIXED -> "JSON after a prefix";
    };
  }

  private static Optional<RecordForm> guess(String text) {
    List<String> lines = text.lines().limit(20).toList();
    if (CRI.matcher(text).lookingAt()) {
      return Optional.of(RecordForm.Named.CRI);
    }
    FormHint sample = new FormHint();
    if (StringUtils.startsWithAny(text, "{", "[") && sample.measure(text)) {
      return sample.form();
    }
    long prefixed =
        lines.stream()
            .filter(
                line -> PREFIXED.matcher(StringUtils.abbreviateMiddle(line, " ", 2000)).matches())
            .count();
    return prefixed * 4 > lines.size() ? Optional.of(RecordForm.Named.PREFIXED) : Optional.empty();
  }

  /**
   * Reads values for as long as it can. Returns whether the first one is JSON, as far as the sample
   * goes.
   */
  private boolean measure(String text) {
    boolean isFirst = true;
    try (JsonParser parser =
        new JsonFactory().enable(JsonParser.Feature.ALLOW_NON_NUMERIC_NUMBERS).createParser(text)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        hasSeveralLines |= isFirst && parser.getTokenLocation().getLineNr() > 1;
        measure(parser, token);
        isFirst &= !parser.getParsingContext().inRoot();
        values = parser.getParsingContext().inRoot() ? values + 1 : values;
      }
      return true;
    } catch (JsonProcessingException stopped) {
      // A cut sample fails near its end, with any kind of error.
      return !sizes.isEmpty()
          && (!isFirst
              || (stopped.getLocation() != null
                  && stopped.getLocation().getCharOffset() >= text.length() - 8));
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  private void measure(JsonParser parser, JsonToken token) throws IOException {
    if (token == JsonToken.START_OBJECT
        || (token == JsonToken.VALUE_STRING && parser.getText().stripLeading().startsWith("{"))) {
      objects.add(
          path(
              token.isStructStart()
                  ? parser.getParsingContext().getParent()
                  : parser.getParsingContext()));
    }
    if (token.isScalarValue()) {
      List<@Nullable String> path = path(parser.getParsingContext());
      long size = parser.getTextLength() + StringUtils.length(parser.currentName()) + 1L;
      IntStream.rangeClosed(0, path.size())
          .forEach(steps -> sizes.merge(path.subList(0, steps), size, Long::sum));
    }
  }

  private static List<@Nullable String> path(JsonStreamContext context) {
    List<@Nullable String> steps = new ArrayList<>();
    for (JsonStreamContext each = context; !each.inRoot(); each = each.getParent()) {
      steps.add(0, each.inArray() ? null : each.getCurrentName());
    }
    return steps;
  }

  private Optional<RecordForm> form() {
    if (sizes.keySet().containsAll(DOCKER)) {
      return Optional.of(RecordForm.Named.DOCKER);
    }
    List<@Nullable String> path = List.of();
    for (Optional<List<@Nullable String>> deeper = records(path);
        deeper.isPresent();
        deeper = records(path)) {
      path = deeper.get();
    }
    List<@Nullable String> message = ListUtils.union(path, List.of("message"));
    if (!path.isEmpty()
        && objects.contains(message)
        && !sizes.keySet().stream()
            .anyMatch(
                other ->
                    other.size() > message.size()
                        && other.subList(0, message.size()).equals(message))) {
      path = message;
    }
    return path.isEmpty() && !hasSeveralLines
        ? Optional.empty()
        : Optional.of(new RecordForm.JsonPath(path));
  }

  /**
   * The nearest array of objects below a path that is named like records, or that holds most of the
   * bytes.
   */
  private Optional<List<@Nullable String>> records(List<@Nullable String> above) {
    long all = sizes.getOrDefault(above, 0L);
    return sizes.keySet().stream()
        .filter(
            path ->
                path.size() > above.size()
                    && path.subList(0, above.size()).equals(above)
                    && objects.contains(path))
        .filter(
            path ->
                path.subList(above.size(), path.size()).indexOf(null)
                    == path.size() - above.size() - 1)
        .filter(
            path ->
                (path.size() == above.size() + 2
                        && RECORDS_KEY.matcher(path.get(above.size())).matches())
                    || (above.isEmpty() && 2 * sizes.getOrDefault(path, 0L) > all))
        .filter(path -> !above.isEmpty() || isWrapperOf(path))
        .findFirst();
  }

  /**
   * Whether the top-level values only carry the array at a path. An ordinary record that has an
   * array has other fields too, such as its time or its level.
   */
  private boolean isWrapperOf(List<@Nullable String> array) {
    if (sizes.keySet().stream().filter(path -> path.size() == 1).count() == 1) {
      return true;
    }
    return (values <= 1 || CLOUDWATCH_KEY.equals(array.get(0)))
        && sizes.keySet().stream()
            .filter(path -> !path.isEmpty() && !Objects.equals(path.get(0), array.get(0)))
            .noneMatch(
                path -> isTime(path) || LOG_KEY.matcher(String.valueOf(path.get(0))).matches());
  }

  private static boolean isTime(List<@Nullable String> path) {
    return TIME_KEY.matcher(String.valueOf(path.get(path.size() - 1))).matches();
  }
}
