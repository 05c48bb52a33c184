package dev.logsieve.reader.files;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.GlobExpander;
import org.apache.hadoop.fs.GlobFilter;
import org.apache.hadoop.fs.Path;

/** A path with wildcards: the folder up to which it exists as typed, and the patterns after it. */
record Glob(Path base, List<String> patterns) {
  /** What a job writes into its output, as far as a pattern could tell. */
  private static final List<String> OUTPUT_NAMES =
      Stream.of("txt", "json", "csv", "snappy.parquet")
          .map(end -> "part-00000-c000." + end)
          .toList();

  /** More than one where braces hold a slash. None if the path has no wildcard. */
  static List<Glob> parse(Storage storage, Path typed) throws IOException {
    Deque<String> names = new ArrayDeque<>();
    Path base = typed;
    for (; !base.isRoot() && !storage.exists(base); base = base.getParent()) {
      names.addFirst(base.getName());
    }
    String rest = String.join("/", names);
    List<Glob> globs = new ArrayList<>();
    Optional<Entry> reached = storage.entry(base).map(Entry::readable);
    if (isPattern(rest) && reached.filter(Entry::isFolder).isPresent()) {
      for (String expanded : GlobExpander.expand(rest)) {
        globs.add(new Glob(base, List.of(expanded.split("/", -1))));
      }
    }
    return globs;
  }

  static boolean isPattern(String name) {
    return StringUtils.containsAny(name, "*?[{");
  }

  /** A name with an unclosed bracket is no pattern, and matches only itself. */
  static Predicate<String> matcher(String pattern) {
    try {
      GlobFilter filter = new GlobFilter(pattern);
      return name -> name.equals(pattern) || filter.accept(new Path(null, null, "/" + name));
    } catch (IOException invalid) {
      return pattern::equals;
    }
  }

  /** Whether a later run would read an output that is published at {@code place}. */
  boolean wouldMatch(String basePlace, String place) {
    if (!place.startsWith(basePlace) || place.equals(basePlace)) {
      return false;
    }
    List<String> names = List.of(StringUtils.split(place.substring(basePlace.length()), '/'));
    for (int index = 0; index < Math.min(names.size(), patterns.size()); index++) {
      if (!matcher(patterns.get(index)).test(names.get(index))) {
        return false;
      }
    }
    return names.size() >= patterns.size()
        || OUTPUT_NAMES.stream().anyMatch(matcher(patterns.get(patterns.size() - 1)));
  }
}
