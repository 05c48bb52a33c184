package dev.logsieve.reader.records;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;

/** Records and rejects must not depend on where splits, buffers and reads happen to end. */
class FramingTest {
  private static final int ROOMY = 1 << 20;
  private static final ObjectMapper JSON = new ObjectMapper();

  @Property(seed = "1", tries = 60)
  void everyFormGivesBackItsRecordsAndRejects(@ForAll long seed) throws IOException {
    for (String form : RandomLog.FORMS) {
      RandomLog log = new RandomLog(form, seed);
      Reading reading =
          Reading.inRandomSplits(form, RandomLog.LIMIT, log.bytes(), new Random(seed));
      assertThat(reading).as(form).isEqualTo(Reading.whole(form, RandomLog.LIMIT, log.bytes()));
      assertThat(reading.bytesPassed()).as(form).isEqualTo(log.bytes().length);
      assertThat(reading.records())
          .as(form)
          .zipSatisfy(
              log.expected,
              (found, expected) ->
                  assertThat(found.outcome() + found.envelope()).isEqualTo(expected));
    }
  }

  /** With -Dfuzz.minutes=N, it goes on with new seeds for that long. */
  @Example
  void damagedLogsLoseNoByte() throws IOException {
    long minutes = Long.getLong("fuzz.minutes", 0);
    Instant end = Instant.now().plus(Duration.ofMinutes(minutes));
    for (long seed = 0; seed < 150 || Instant.now().isBefore(end); seed++) {
      Random random = new Random(seed);
      for (String form : RandomLog.FORMS) {
        String written =
            random.nextInt(8) == 0
                ? RandomLog.FORMS.get(random.nextInt(RandomLog.FORMS.size()))
                : form;
        String text = damage(new String(new RandomLog(written, seed).bytes(), ISO_8859_1), random);
        byte[] file = text.getBytes(ISO_8859_1);
        int limit = random.nextBoolean() ? ROOMY : 16 + random.nextInt(600);
        Reading whole = Reading.whole(form, limit, file);
        String place = form + " with seed " + seed;
        assertThat(Reading.inRandomSplits(form, limit, file, random)).as(place).isEqualTo(whole);
        assertThat(whole.bytesPassed()).as(place).isEqualTo(file.length);
        if (form.matches("[a-z]+") && !form.equals("lines")) {
          assertEveryLineCounts(text, whole, place);
        } else {
          assertNothingIsLeft(form, text, whole, place);
        }
      }
    }
  }

  /**
   * A writer that crashes and starts again leaves a log that is cut anywhere, with another glued to
   * it. Every nested object of these logs has the id -1, or none.
   */
  @Example
  void aCutMakesNoRecordOfAFragmentAndCostsFewOthers() throws IOException {
    Instant end = Instant.now().plus(Duration.ofMinutes(Long.getLong("fuzz.minutes", 0)));
    for (long seed = 0; seed < 1000 || Instant.now().isBefore(end); seed++) {
      for (String form : RandomLog.FORMS) {
        byte[] first = new RandomLog(form, 2 * seed).bytes();
        byte[] second = new RandomLog(form, 2 * seed + 1).bytesWithNoMark();
        byte[] file =
            ArrayUtils.addAll(
                Arrays.copyOf(first, new Random(seed).nextInt(first.length + 1)), second);
        List<String> found = outcomesOf(form, file);
        String place = form + " with seed " + seed;
        assertThat(found).as(place).doesNotContain("-1", "no id");
        // A line that begins with a cut byte order mark is text, and so is one reject.
        if (form.equals("lines") && file.length - second.length > 2) {
          List<String> later = outcomesOf(form, second);
          assertThat(String.join(",", found))
              .as(place)
              .endsWith(String.join(",", later.subList(1, later.size())));
        }
      }
    }
  }

  private static List<String> outcomesOf(String form, byte[] file) throws IOException {
    // A whole document with no path that comes just where an element was due is no fragment.
    return Reading.whole(form, ROOMY, file).records().stream()
        .filter(found -> !found.raw().startsWith("{\"other"))
        .map(Reading.Found::outcome)
        .toList();
  }

  @Example
  void aRecordThatIsCutInsideAnArrayCostsOnlyTheNext() throws IOException {
    for (String form : List.of("lines", ".")) {
      for (String cut : List.of("{'a':['x',", "{'a':[[", "{'a':['x")) {
        assertThat(outcomes(form, cut + "{'id':1}{ 'id':2} {'id':3}"))
            .containsExactly("malformed " + cut + "{'id':1}", "2", "3");
      }
    }
  }

  @Example
  void aDocumentThatIsCutAnywhereCostsAtMostTheNext() throws IOException {
    String document = "{'o':12,'r':[{'t':34,'m':{'id':%d}}]}";
    String first = document.formatted(1);
    for (int length = 1; length < first.length(); length++) {
      String text =
          first.substring(0, length)
              + document.formatted(2)
              + document.formatted(3)
              + document.formatted(4);
      assertThat(outcomes(".r[].m", text)).as(text).endsWith("3", "4");
    }
  }

  @Example
  void theRecordsAfterACutMayHaveAnyKeysAndStrings() throws IOException {
    for (String form : List.of("lines", ".")) {
      assertThat(outcomes(form, "{'s':'ab" + "{':path':'}]x','id':1}".repeat(4)))
          .as(form)
          .endsWith("1", "1", "1");
    }
  }

  @Example
  void noObjectVanishesIntoAPrefix() throws IOException {
    for (String line :
        List.of(
            "a: {'id':1,a: {'id':2}",
            "a: {'id':1} {'id':2}",
            "a: {'id':1}, {'id':2}",
            "a: {'id':1}a: {'id':2}",
            "a: {a: {'id':2}",
            "a: {'id':1};{'id':2}",
            "a: [{'id':2}",
            "a: {'id':1} {'id':2} tail",
            "a: 'x':1,'y':[1,{'id':2}",
            "a: xx','o' : {'id':2}",
            "a: {'q':'\\x22','o' : {'id':2}",
            "a: {id: 1, o: {'id':2}",
            "a: xx','o':{'id':2}")) {
      assertThat(outcomes("prefixed", line)).containsExactly("malformed " + line);
    }
    for (String prefix : List.of("{a={b}}", "INFO {}", "[{'k':1}] app:", "got 'order':")) {
      assertThat(outcomes("prefixed", prefix + " {'id':2}"))
          .containsExactly("2@" + prefix.replace('\'', '"'));
    }
  }

  private static String damage(String log, Random random) {
    StringBuilder text = new StringBuilder(log);
    String hostile = "{}[]\",:\\\n\r \0\u00efPF";
    for (int count = 1 + random.nextInt(4); count > 0 && !text.isEmpty(); count--) {
      int place = random.nextInt(text.length());
      switch (random.nextInt(5)) {
        case 0 -> text.insert(place, hostile.charAt(random.nextInt(hostile.length())));
        case 1 -> text.deleteCharAt(place);
        case 2 -> text.delete(place, place + random.nextInt(80));
        case 3 -> text.replace(place, Math.max(place, text.indexOf("\n", place)), "");
        default -> text.insert(place, text.substring(random.nextInt(text.length())));
      }
    }
    return text.toString();
  }

  /** A line has a record or a reject of its own, unless it continues a container's partial line. */
  private static void assertEveryLineCounts(String file, Reading reading, String place) {
    Set<Long> starts =
        reading.records().stream().map(Reading.Found::offset).collect(Collectors.toSet());
    long offset = 0;
    boolean afterPartial = false;
    for (String line :
        file.isEmpty() ? new String[0] : StringUtils.removeEnd(file, "\n").split("\n", -1)) {
      assertThat(starts.contains(offset) || (afterPartial && line.matches("(?s).*(log|std).*")))
          .as(place)
          .isTrue();
      afterPartial |= line.contains(" P") || isDockersPartial(line);
      offset += line.length() + 1;
    }
  }

  private static boolean isDockersPartial(String line) {
    try {
      JsonNode log = JSON.readTree(line.substring(Math.max(0, line.indexOf('{')))).path("log");
      return log.isTextual() && !log.asText().endsWith("\n");
    } catch (JsonProcessingException notJson) {
      return false;
    }
  }

  /** Without the records and rejects, only what lies around records is left. */
  private static void assertNothingIsLeft(String form, String file, Reading reading, String place) {
    String mark = "\u00ef\u00bb\u00bf";
    StringBuilder left = new StringBuilder(file);
    for (Reading.Found found : reading.records()) {
      int start = (int) found.offset();
      start +=
          form.equals("lines") && file.startsWith(mark, start) && !found.raw().startsWith(mark)
              ? mark.length()
              : 0;
      int length = (int) found.length();
      if (!file.startsWith(found.raw(), start)
          || (found.raw().isEmpty() && file.startsWith("\"", start))) {
        // The record is the text in a string.
        Matcher string =
            Pattern.compile("(?s)\"(?:[^\"\\\\]++|\\\\.)*+\"")
                .matcher(file)
                .region(start, file.length());
        assertThat(string.lookingAt()).as(place).isTrue();
        length = string.end() - start;
      }
      left.replace(start, start + length, " ".repeat(length));
    }
    String around = left.toString().replace(mark, "");
    if (!form.matches(".*[a-z]\\[].*")) {
      assertThat(around).as(place).matches(form.equals(".[]") ? "[\\s\\[\\],]*" : "\\s*");
    }
  }

  private static List<String> outcomes(String form, String singleQuoted) throws IOException {
    byte[] file = singleQuoted.replace('\'', '"').getBytes(UTF_8);
    return Reading.whole(form, ROOMY, file).records().stream()
        .map(
            found ->
                found.outcome().matches("\\d+")
                    ? found.outcome() + found.envelope()
                    : found.outcome() + " " + found.raw().replace('"', '\'').strip())
        .toList();
  }

  @Example
  void aDocumentThatIsCutShortCostsOnlyItsRest() throws IOException {
    String next = "{'r':[{'id':2}]}";
    assertThat(outcomes(".r[]", "{'r':[{'id':1},{'id':'ab\n" + next))
        .containsExactly("1!malformed", "malformed {'id':'ab", "2");
    assertThat(outcomes(".r[]", "{'r':[{'id':1},\n" + next + "\n" + next))
        .containsExactly("1!malformed", "malformed ", "2", "2");
    assertThat(outcomes(".r[]", "{'r':[{'id':'ab" + next + next))
        .containsExactly("malformed {'id':'ab" + next, "2");
    assertThat(outcomes(".r[]", "{'r':[{'id':1}," + next + next))
        .containsExactly("1!malformed", "malformed ", "2", "2");
    assertThat(outcomes(".[]", "[\n {'id':'a},\n {'id':1,\n {'id':2}\n]"))
        .containsExactly("malformed {'id':'a},", "malformed {'id':1,", "2");
    assertThat(outcomes(".[]", "[{'id':1}")).containsExactly("1", "malformed ");
    assertThat(outcomes(".[]", "[{'id':1} x,{'id':3}]\n[7,{'id':2}]"))
        .containsExactly("1", "malformed x,{'id':3}]", "not_an_object 7", "2");
  }

  @Example
  void anObjectInsideABrokenRecordIsNoRecord() throws IOException {
    assertThat(outcomes("prefixed", "a {'id':1,'o':{'id':9}\nb {'id':x,'o':{'id':9}"))
        .allMatch(outcome -> outcome.startsWith("malformed"));
    assertThat(outcomes("prefixed", "a {'id':1}{'id':2}\nxargs echo {}"))
        .hasSize(2)
        .allMatch(outcome -> outcome.startsWith("malformed"));
    assertThat(outcomes("lines", "{'a':[{'id':1}{'id':2}{'id':3}]}"))
        .singleElement()
        .asString()
        .startsWith("malformed");
    assertThat(outcomes(".", "{'id':1\n2}{'id':'a\nb'}"))
        .hasSize(2)
        .allMatch(outcome -> outcome.startsWith("malformed"));
  }

  @Example
  void partsAreNotJoinedAcrossADamagedLine() throws IOException {
    String log =
        """
        1 stdout P {'id':1,'s':'a
        2 std
        3 stdout F c'}
        4 stdout F
        5 stderr F:x {'id':2}\
        """;
    assertThat(outcomes("cri", log))
        .containsExactly("malformed {'id':1,'s':'ac'}", "malformed 2 std", "blank ", "2@stderr");
  }

  @Example
  void aSplitLooksFarBackForAStreamsLastLine() throws IOException {
    String others = "1 stdout F {'id':0}\n".repeat(20_000);
    byte[] file =
        ("1 stderr P {'id':\n" + others + "1 stderr F 7}\n").replace('\'', '"').getBytes(UTF_8);
    assertThat(Reading.inRandomSplits("cri", ROOMY, file, new Random(1)).records())
        .hasSize(20_001)
        .first()
        .extracting(Reading.Found::outcome)
        .isEqualTo("7");
  }
}
