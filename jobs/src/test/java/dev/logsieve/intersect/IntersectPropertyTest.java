package dev.logsieve.intersect;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.EveryStrategy;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.reader.error.Messages;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every --match and --emit on seeded data, against an oracle that tries each key on each entry. */
class IntersectPropertyTest extends EveryStrategy {
  private record Url(Address address, String text) {}

  private record Line(String text, List<Url> keys) {}

  private record Listed(String list, String row, Url url) {}

  private final List<Line> lines = new ArrayList<>();
  private final Set<Listed> entries = new HashSet<>();

  @ParameterizedTest
  @ValueSource(strings = {"exact", "loose", "prefix", "host", "domain"})
  void agreesWithBruteForce(String match) throws IOException {
    Random random = new Random(match.hashCode() + strategy.name().hashCode());
    boolean arrays = !match.equals("exact") && !match.equals("domain") && random.nextBoolean();
    check(match, arrays, random);
  }

  @Test
  void soDoExactKeysInArrays() throws IOException {
    check("exact", true, new Random(strategy.name().hashCode()));
  }

  private void check(String match, boolean arrays, Random random) throws IOException {
    List<Url> urls =
        Stream.generate(() -> Address.random(random))
            .limit(150)
            .map(address -> new Url(address, address.spell(random)))
            .toList();
    writeLists(urls, random);
    writeLines(urls, arrays, random);
    for (Emit emit : Emit.values()) {
      List<String> expected = expected(match, Messages.label(emit));
      assertThat(expected).isNotEmpty();
      // By default a block list may be matched inside the scan, so the join needs runs of its own.
      List<String> ways =
          strategy.isDeclarative() && emit == Emit.UNMATCHED_RECORDS
              ? List.of("input.push-down=true", "input.push-down=false", "intersect.filter=off")
              : List.of("intersect.filter=" + (random.nextInt(4) > 0));
      for (String way : ways) {
        intersect(
                "--list=~/one.tsv",
                "--list=~/two.tsv",
                "--list-column=2",
                "--key=" + (arrays ? "links[].url" : "url"),
                "--match=" + match,
                "--emit=" + Messages.label(emit),
                "--format=jsonl",
                "--set=input.split-size=9k",
                "--set=" + way)
            .succeeded();
        assertThat(lines("out"))
            .as("%s with %s", emit, way)
            .containsExactlyInAnyOrderElementsOf(expected);
      }
    }
  }

  private void writeLists(List<Url> urls, Random random) throws IOException {
    for (String name : List.of("one.tsv", "two.tsv")) {
      List<Listed> rows = new ArrayList<>();
      for (int row = 0; row < 10; row++) {
        Url url = Address.pick(urls, random);
        if (random.nextBoolean()) {
          url = new Url(url.address, url.address.spell(random));
        }
        rows.add(new Listed(folder + "/" + name, "n" + random.nextInt(2) + "\t" + url.text, url));
      }
      Address unseen = new Address(List.of("unseen", "test"), List.of(), "");
      rows.add(new Listed(folder + "/" + name, "n\tunseen.test", new Url(unseen, "unseen.test")));
      rows.addAll(List.copyOf(rows.subList(0, 3)));
      write(name, rows.stream().map(Listed::row).collect(joining("\n")));
      entries.addAll(rows);
    }
  }

  private void writeLines(List<Url> urls, boolean arrays, Random random) throws IOException {
    for (int line = 0; line < 300; line++) {
      List<Url> keys = new ArrayList<>();
      for (int count = random.nextInt(arrays ? 4 : 2); count > 0; count--) {
        keys.add(
            !keys.isEmpty() && random.nextInt(4) == 0 ? keys.get(0) : Address.pick(urls, random));
      }
      ObjectNode record = Json.object().put("n", random.nextInt(2));
      ArrayNode links = record.putArray("links");
      keys.forEach(key -> (arrays ? links.addObject() : record).put("url", key.text));
      lines.add(new Line(record.toString(), keys));
    }
    write("in", lines.stream().map(Line::text).collect(joining("\n")));
  }

  private List<String> expected(String match, String emit) {
    BiPredicate<Listed, Url> hits =
        (entry, key) ->
            match.equals("exact")
                ? entry.url.text.equals(key.text)
                : entry.url.address.covers(key.address, match);
    BiPredicate<Listed, Line> hitsLine =
        (entry, line) -> line.keys.stream().anyMatch(key -> hits.test(entry, key));
    boolean wanted = !emit.startsWith("unmatched");
    Stream<?> rows =
        switch (emit) {
          case "keys" ->
              lines.stream()
                  .flatMap(line -> line.keys.stream())
                  .filter(key -> entries.stream().anyMatch(entry -> hits.test(entry, key)))
                  .map(key -> Json.object().put("key", key.text))
                  .distinct();
          case "records", "unmatched-records" ->
              lines.stream()
                  .filter(
                      line ->
                          entries.stream().anyMatch(entry -> hitsLine.test(entry, line)) == wanted)
                  .map(Line::text);
          case "entries", "unmatched-entries" ->
              entries.stream()
                  .filter(
                      entry ->
                          lines.stream().anyMatch(line -> hitsLine.test(entry, line)) == wanted)
                  .map(entry -> Json.object().put("entry", entry.row))
                  .distinct();
          case "matches" -> lines.stream().flatMap(line -> matches(line, hits));
          default ->
              entries.stream()
                  .map(
                      entry ->
                          Json.object()
                              .put("list", entry.list)
                              .put("entry", entry.row)
                              .put(
                                  "records",
                                  lines.stream()
                                      .filter(line -> hitsLine.test(entry, line))
                                      .count()))
                  .filter(row -> row.get("records").asLong() > 0);
        };
    return rows.map(Object::toString).toList();
  }

  private Stream<ObjectNode> matches(Line line, BiPredicate<Listed, Url> hits) {
    return line.keys.stream()
        .distinct()
        .flatMap(
            key ->
                entries.stream()
                    .filter(entry -> hits.test(entry, key))
                    .map(
                        entry ->
                            Json.object()
                                .put("key", key.text)
                                .put("list", entry.list)
                                .put("entry", entry.row)
                                .put("record", line.text)));
  }
}
