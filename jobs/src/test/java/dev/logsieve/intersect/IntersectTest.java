package dev.logsieve.intersect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logsieve.EveryStrategy;
import dev.logsieve.Sandbox;
import dev.logsieve.pipeline.output.record.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IntersectTest extends EveryStrategy {
  @Test
  void keysAreASetWhateverRepeatsOnEitherSide() throws IOException {
    write(
        "in",
        pages(1, 1, 2, 3) + json("{'url':null}\n{'url':' '}\n{'link':{'url':'" + url(4) + "'}}\n"));
    write("list", listOf(1, 3, 3, 4) + "nothing\t\n");
    assertThat(intersect().succeeded().out())
        .contains("2 rows", "no key, which match nothing: 3", "1 empty cell");
    assertKeys(1, 3);
    assertThat(counts("out")).containsExactly(7, 7, 0, 0);
    assertThat(read("out/_run.json").at("/list/rows").asInt()).isEqualTo(5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"exact", "domain"})
  void emitsEitherSide(String match) throws IOException {
    String hit = json("{ 'url' : 'a.b.\\u0074est', 'n':1.50 }");
    write("in", "\ufeff" + hit + "\r\n" + hit + json("\n{'url':'c.test'}\n{'url':'c.test'}\n{}"));
    write(
        "list",
        " one \ta.b.test\none\ta.b.test\ntwo\ta.b.test\nthree\td.test\nfour\t\n"
            + (match.equals("domain") ? "one\tb.test\n" : ""));
    Map<String, List<String>> expected =
        Map.of(
            "keys", List.of("a.b.test"),
            "records", List.of(hit, hit),
            "unmatched-records", List.of(json("{'url':'c.test'}"), json("{'url':'c.test'}"), "{}"),
            "entries",
                match.equals("domain")
                    ? List.of("one\ta.b.test", "two\ta.b.test", "one\tb.test")
                    : List.of("one\ta.b.test", "two\ta.b.test"),
            "unmatched-entries", List.of("three\td.test"));
    for (Map.Entry<String, List<String>> emit : expected.entrySet()) {
      intersect("--match=" + match, "--emit=" + emit.getKey()).succeeded();
      assertThat(lines("out"))
          .as(emit.getKey())
          .containsExactlyInAnyOrderElementsOf(emit.getValue());
    }
  }

  @Test
  void eachMatchModeTakesMoreThanTheLast() throws IOException {
    List<String> keys =
        List.of(
            "HTTP://www.Site.test:80/1/#a",
            "site.test:8080/2",
            "//cdn.site.test",
            "mysite.test/1",
            "/1");
    write("in", keys.stream().map(key -> json("{'url':'" + key + "'}\n")).collect(joining()));
    write("list", listOf(1));
    assertThat(intersect().succeeded().out()).contains("Nothing matched", url(1), "--match loose");
    List<String> modes = List.of("loose", "host", "domain");
    for (int index = 0; index < modes.size(); index++) {
      intersect("--match=" + modes.get(index)).succeeded();
      assertThat(lines("out")).containsExactlyInAnyOrderElementsOf(keys.subList(0, index + 1));
    }
  }

  @Test
  void joinsNestedAndDottedFieldsIntoAKey() throws IOException {
    writeJson(
        "in",
        "{'a':{'host':'x.test'},'a.path':'/é'}",
        "{'a':{'host':'y.test'},'a.path':null}",
        "{'a':{'host':'z.test'},'a':{}}",
        "{'a.path':7}");
    write("list", "x.test/é\ny.test\nz.test\n7\n");
    intersect("--key=a.host+`a.path`", "--format=jsonl").succeeded();
    assertRows("{'key':'x.test/é'}", "{'key':'y.test'}", "{'key':'7'}");
  }

  @Test
  void longAndShortLinesMayAlternate() throws IOException {
    List<String> records =
        IntStream.range(0, 100)
            .mapToObj(
                number ->
                    json(
                        "{'url':'"
                            + number
                            + "','text':'"
                            + "x".repeat(number % 7 == 0 ? FilterBatch.LONGEST_LINE : 1)
                            + "'}"))
            .toList();
    write("in", String.join("\n", records));
    // Rows this short make the first guess at the filter's size too small.
    write("list", IntStream.range(40, 1000).mapToObj(number -> number + "\n").collect(joining()));

    intersect("--emit=records", "--set=intersect.list.header=false", "--list-column=1").succeeded();
    assertThat(lines("out")).containsExactlyInAnyOrderElementsOf(records.subList(40, 100));
    assertThat(read("out/_run.json").at("/intersect/filter_bits_per_key").asDouble())
        .isGreaterThanOrEqualTo(24);
  }

  @ParameterizedTest
  @ValueSource(strings = {"exact", "loose"})
  void aKeyWithALineBreakStaysOneLineOfText(String match) throws IOException {
    writeJson("in", "{'url':'a.test/x\\ny'}");
    write("list", json("name,url\none,'a.test/x\ny'\n"));

    intersect("--match=" + match).succeeded();
    assertThat(lines("out")).containsExactly("a.test/x%0Ay");
  }

  @Test
  void recordsKeepBytesThatAreNotUtf8() throws IOException {
    byte[] line = json("{'url':'" + url(1) + "','title':'thé'}\n").getBytes(ISO_8859_1);
    write("in", line);
    write("list", listOf(1));
    intersect("--emit=records").succeeded();
    assertThat(files("out", "part-"))
        .filteredOn(part -> part.toFile().length() > 0)
        .singleElement()
        .satisfies(part -> assertThat(part).hasBinaryContent(line));
  }

  @Test
  void keepsEveryRejectWithItsPlace() throws IOException {
    List<String> bad =
        Stream.of(
                "{'url':'a'",
                "{'url':'a'} x",
                "[1]",
                "{'url':{}}",
                "{'url':'ü'}",
                "{'a':" + "[".repeat(501),
                "x".repeat(3000))
            .map(Sandbox::json)
            .toList();
    write("in", (pages(1) + String.join("\n", bad) + "\n\n" + pages(2)).getBytes(ISO_8859_1));
    write("list", listOf(1, 2));
    String limit = "--set=input.max-line=1KiB";
    intersect(limit).failed(3, "in:2: malformed", "--max-rejected");
    intersect(limit, "--max-rejected=77%").failed(3, "7 of the 9");
    assertThat(folder.resolve("out")).doesNotExist();
    assertThat(read(".logsieve/out/failed.json").get("status").asInt()).isEqualTo(3);

    intersect(limit, "--max-rejected=7", "--set=input.split-size=700").succeeded();
    assertKeys(1, 2);
    assertThat(counts("out")).containsExactly(10, 2, 7, 1);
    assertThat(rejects("reason"))
        .containsExactly(
            "malformed",
            "malformed",
            "not_an_object",
            "wrong_type",
            "not_utf8",
            "too_deep",
            "too_long");
    assertThat(rejects("raw"))
        .startsWith(
            bad.get(0), bad.get(1), bad.get(2), bad.get(3), "", bad.get(5), "x".repeat(1024));
    assertThat(Base64.getDecoder().decode(rejects("raw_base64").get(4)))
        .isEqualTo(bad.get(4).getBytes(ISO_8859_1));
    assertThat(rejects("offset")).startsWith("30", "41");
    assertThat(folder.resolve(".logsieve/out").toFile().list()).containsExactly("lock");
  }

  @Test
  void countsEveryLineEvenIfSparkCanSkipTheScan() throws IOException {
    write("in", pages(1, 2) + "oops\n");
    write("list", "name,url\n");
    intersect(ANY).failed(3, "list has no record", "input.allow-empty");
    intersect(ANY, "--set=input.allow-empty=true").succeeded();
    assertKeys();
    assertThat(counts("out")).containsExactly(3, 2, 1, 0);
  }

  @Test
  void generatedDataGivesTheSameKeysWithAndWithoutTheFilter() throws IOException {
    run("generate", "crawl", "--size=4m", "--output=~/data").succeeded();
    Set<String> crawled = new HashSet<>();
    List<String> records = lines("data");
    for (String line : records) {
      JsonNode record = Json.parse(line.getBytes(UTF_8));
      assertThat(record).hasSize(20);
      crawled.add(record.get("url").asText());
    }
    assertThat(1.0 * crawled.size() / records.size()).isBetween(0.88, 0.92);
    List<String> listed =
        Files.readAllLines(folder.resolve("data/list.tsv")).stream()
            .map(row -> row.split("\t", -1)[1])
            .toList();
    crawled.retainAll(listed);
    assertThat(crawled).hasSize(listed.size() / 2);
    for (String filter : List.of("off", "on")) {
      intersect(
              "--input=~/data/logs",
              "--list=~/data/list.tsv",
              "--set=input.split-size=500k",
              "--set=intersect.filter=" + filter)
          .succeeded();
      assertThat(lines("out")).containsExactlyInAnyOrderElementsOf(crawled);
    }
    assertThat(read("out/_run.json").at("/intersect/candidates").asInt())
        .isLessThan(records.size() / 10);
  }

  @Test
  void theSummarySaysIfASmallBlockListIsMatchedInsideTheScan() throws IOException {
    String emit = "--emit=unmatched-records";
    write("in", pages(1, 2));
    write("list", listOf(1));
    String inside = "matched inside the scan";
    assertThat(intersect(emit).succeeded().out().contains("Matched inside the scan"))
        .isEqualTo(strategy.isDeclarative());
    assertThat(read("out/_run.json").get("scan_work").asText()).contains("written inside the scan");
    assertThat(intersect("--emit=keys", "--dry-run").succeeded().out()).doesNotContain(inside);
    String plan = intersect(emit, "--dry-run").succeeded().out();
    assertThat(plan.contains(inside)).isEqualTo(strategy.isDeclarative());
    for (String off : List.of("--set=input.push-down=false", "--set=intersect.filter=off")) {
      assertThat(intersect(emit, "--dry-run", off).succeeded().out()).doesNotContain(inside);
    }
  }

  @Test
  void aKeyMayLieInArrays() throws IOException {
    writeJson(
        "in",
        "{'links':[{'host':'a.test','path':['/1','/2']},null,{'host':'b.test','path':['/3']}]}",
        "{'links':[{'host':'b.test','path':[null,'/4']},{'host':'a.test','path':'-'}]}",
        "{'links':[]}");
    write("list", "a.test/2\na.test/3\na.test/4\nb.test\n");
    intersect("--key=links[].host+links[].path[]").succeeded();
    assertThat(lines("out")).containsExactlyInAnyOrder("a.test/2", "b.test");
    intersect("--key=links.host").failed(3, "in:1: wrong_type", "--key 'links[].host'");
    intersect("--key=links.host", ANY).failed(3, "--key 'links[].host'");
    intersect("--key=links[].path").failed(3, "--key 'links[].path[]'");
    intersect("--key=links[].host[]").failed(3, "\"a.test\" is not an array");
    intersect("--key=links[].host+tags[]").failed(2, "one inside another");
  }

  @Test
  void hitsAreExplainedInParquetWithTheLineAsText() throws Exception {
    write("in", json("{'url':'" + url(1) + "','title':'thé'}\n").getBytes(ISO_8859_1));
    write("list", listOf(1, 2));
    String table = " FROM '" + folder + "/out/*.parquet'";
    intersect("--emit=matches").succeeded();
    assertThat(duckDb("SELECT record" + table))
        .containsExactly(json("{'url':'" + url(1) + "','title':'th\ufffd'}"));
    intersect("--emit=entry-counts").succeeded();
    assertThat(duckDb("SELECT concat_ws(' ', list, entry, records, typeof(records))" + table))
        .containsExactly(folder + "/list page\t" + url(1) + " 1 BIGINT");
    intersect("--emit=matches", "--format=text").failed(2, "one column only");
  }

  /** Done the plain way, each of these would take hours. */
  @ParameterizedTest
  @ValueSource(strings = {"prefix", "domain"})
  void aKeyOfVeryManyPartsIsNoHarderThanItsLength(String match) throws IOException {
    String deep = "https://site.test" + "/a".repeat(2_000_000);
    writeJson(
        "in",
        "{'url':'" + deep + "'}",
        "{'url':'https://" + "a.".repeat(2_000_000) + "site.test'}");
    write("list", "site.test/a/a\nother.test\n" + deep);
    intersect(
            "--match=" + match,
            "--emit=entry-counts",
            "--format=jsonl",
            "--set=intersect.filter=off")
        .succeeded();
    assertThat(lines("out")).hasSize(2).allMatch(row -> row.endsWith(":1}"));
  }

  @Test
  void saysSoUnderEveryEmitIfNothingMatched() throws IOException {
    write("in", pages(1));
    write("list", "other.test\nother.test\n");
    for (String emit : List.of("unmatched-records", "unmatched-entries")) {
      assertThat(intersect("--match=host", "--emit=" + emit).succeeded().out())
          .contains("Nothing matched", url(1), "other.test");
    }
    write("list", "other.test\nsite.test\n");
    assertThat(intersect("--match=host", "--emit=unmatched-entries").succeeded().out())
        .doesNotContain("Nothing matched");
  }
}
