package dev.logsieve.pipeline.settings;

import static java.util.stream.Collectors.joining;

import dev.logsieve.reader.error.Secrets;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.error.Values;
import java.time.DateTimeException;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * The settings of one command, as flat keys with text values.
 *
 * <p>A getter that meets a bad value notes the mistake and returns a stand-in, so that {@link
 * #check} can report all of them together.
 */
public final class Settings {
  private final SortedMap<String, List<String>> values;
  private final Set<String> mistakes;

  Settings(Map<String, List<String>> values, Collection<String> mistakes) {
    this.values = new TreeMap<>(values);
    this.mistakes = new LinkedHashSet<>(mistakes);
  }

  /** A copy in which {@code overrides} win. */
  public Settings with(Map<String, List<String>> overrides) {
    Settings copy = new Settings(values, mistakes);
    copy.values.putAll(overrides);
    return copy;
  }

  public List<String> list(String key) {
    return values.getOrDefault(key, List.of());
  }

  /** A list of names, which may also be typed as "a,b" or "[a, b]". */
  public List<String> names(String key) {
    return list(key).stream()
        .flatMap(Pattern.compile("[\\[\\],\\s]+")::splitAsStream)
        .filter(name -> !name.isEmpty())
        .toList();
  }

  /** Text that separates its items by commas, and so may also be written as a list. */
  public String joined(String key) {
    return String.join(", ", list(key));
  }

  public Optional<String> text(String key) {
    if (list(key).size() > 1) {
      mistake(key, "takes one value, not a list");
    }
    return list(key).stream().findFirst();
  }

  /** The values of a key that must have some; {@code flag} is what sets it. */
  public List<String> required(String key, String flag) {
    if (list(key).isEmpty() || list(key).stream().anyMatch(String::isBlank)) {
      mistake(key, "is missing or empty; give " + flag);
    }
    return list(key);
  }

  /** Parses a value. The parser says what is wrong with an IllegalArgumentException. */
  public <T> Optional<T> parse(String key, Function<String, T> parser) {
    return text(key).flatMap(text -> attempt(key, () -> parser.apply(text)));
  }

  /** Notes an IllegalArgumentException from {@code work} as a mistake in a key. */
  public <T> Optional<T> attempt(String key, Supplier<T> work) {
    try {
      return Optional.of(work.get());
    } catch (IllegalArgumentException | DateTimeException wrong) {
      mistake(key, String.valueOf(wrong.getMessage()));
      return Optional.empty();
    }
  }

  public <E extends Enum<E>> E choice(String key, Class<E> type) {
    return parse(key, text -> Values.choice(text, type)).orElse(type.getEnumConstants()[0]);
  }

  public boolean isOn(String key) {
    return parse(key, Values::isOn).orElse(false);
  }

  public void mistake(String key, String problem) {
    mistakes.add(key + ": " + problem);
  }

  /** Takes over the mistakes noted in a copy, such as one arm of a comparison. */
  public void adoptMistakes(Settings copy) {
    mistakes.addAll(copy.mistakes);
  }

  /** Throws if any mistake was noted. */
  public void check() {
    if (!mistakes.isEmpty()) {
      throw UserException.usage(
          mistakes.stream().collect(joining("\n  ", "The settings are wrong:\n  ", "")),
          "See --help for the flags, and docs/settings.md for every key.");
    }
  }

  /** The keys that start with {@code prefix}, less the prefix. */
  public Map<String, List<String>> below(String prefix) {
    Map<String, List<String>> found = new TreeMap<>();
    values
        .subMap(prefix, prefix + Character.MAX_VALUE)
        .forEach((key, value) -> found.put(key.substring(prefix.length()), value));
    return found;
  }

  /** What is passed to Spark, under Spark's own names. */
  public Map<String, String> spark() {
    Map<String, String> spark = new TreeMap<>();
    below("spark.").forEach((key, value) -> spark.put("spark." + key, String.join(",", value)));
    return spark;
  }

  /** Every key that has a value, with secrets masked. */
  public Map<String, String> shown() {
    Map<String, String> shown = new TreeMap<>();
    values.forEach(
        (key, value) -> {
          if (!value.isEmpty()) {
            shown.put(key, shown(key, String.join(", ", value)));
          }
        });
    return shown;
  }

  private static String shown(String key, String value) {
    String name = key.replaceFirst("^compare\\.arms\\.[^.]+\\.", "");
    return name.startsWith("spark.") && !SparkValues.isHarmless(name, value)
        ? Secrets.MASK
        : Secrets.mask(value);
  }
}
