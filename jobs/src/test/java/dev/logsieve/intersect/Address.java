package dev.logsieve.intersect;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * A URL as its parts, for the oracle. It is only ever spelt out, and never parsed, so it has
 * nothing in common with the code that it checks.
 */
record Address(List<String> labels, List<String> segments, String query) {
  /** Each row has the spellings of one label or segment. */
  private static final List<List<String>> LABELS =
      List.of(
          List.of("a", "A", "%61"),
          List.of("b"),
          List.of("www", "WWW"),
          List.of("köln", "KÖLN", "xn--kln-sna", "k%C3%B6ln"));

  private static final List<List<String>> SEGMENTS =
      List.of(List.of("x"), List.of("x2"), List.of("X"), List.of("é", "%C3%A9", "%c3%a9"));

  static Address random(Random random) {
    List<String> labels = new ArrayList<>(some(LABELS, 1 + random.nextInt(3), random));
    labels.add(pick(List.of("test", "example"), random));
    return new Address(
        labels,
        some(SEGMENTS, random.nextInt(3), random),
        pick(List.of("", "", "?q=1", "?q=/2"), random));
  }

  private static List<String> some(List<List<String>> choices, int count, Random random) {
    return Stream.generate(() -> pick(choices, random).get(0)).limit(count).toList();
  }

  static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** One of the ways to write it that every match but exact takes for the same. */
  String spell(Random random) {
    return pick(List.of("https://", "http://", "HTTP://", "http:/", "//", ""), random)
        + labels.stream().map(label -> spelling(LABELS, label, random)).collect(joining("."))
        + pick(List.of("", "", ":80", ":443"), random)
        + segments.stream()
            .map(segment -> "/" + spelling(SEGMENTS, segment, random))
            .collect(joining())
        + pick(List.of("", "/"), random)
        + query
        + pick(List.of("", "", "#top"), random);
  }

  private static String spelling(List<List<String>> known, String part, Random random) {
    return pick(
        known.stream().filter(row -> row.get(0).equals(part)).findAny().orElse(List.of(part)),
        random);
  }

  /** Whether this, as an entry of the list, matches a key. The rules are the manual's. */
  boolean covers(Address key, String match) {
    boolean sameHost = site().equals(key.site());
    boolean samePage = sameHost && segments.equals(key.segments) && query.equals(key.query);
    return switch (match) {
      case "loose" -> samePage;
      case "prefix" ->
          samePage
              || (sameHost
                  && query.isEmpty()
                  && Collections.indexOfSubList(key.segments, segments) == 0);
      case "host" -> sameHost;
      case "domain" ->
          sameHost
              || site().equals(key.labels)
              || Collections.lastIndexOfSubList(key.labels, labels)
                  == Math.max(0, key.labels.size() - labels.size());
      default -> throw new IllegalArgumentException(match);
    };
  }

  private List<String> site() {
    return labels.get(0).equals("www") && labels.size() > 2
        ? labels.subList(1, labels.size())
        : labels;
  }
}
