package dev.logsieve.pipeline.settings;

import dev.logsieve.pipeline.settings.Setting.Declaration;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Settings that belong together. Declaring one here is all that it takes: a command that has the
 * group knows its key, offers its flag, checks it, and counts it towards the result's identity.
 */
public final class SettingGroup {
  private final List<Setting<?>> settings = new ArrayList<>();

  public List<Setting<?>> settings() {
    return Collections.unmodifiableList(settings);
  }

  public static List<Setting<?>> all(SettingGroup... groups) {
    return Stream.of(groups).flatMap(group -> group.settings.stream()).toList();
  }

  /** Declares a setting that takes any number of texts, or depends on other settings. */
  public <T> Declaration<T> custom(String key, Setting.Parser<T> parser) {
    return new Declaration<>(settings::add, key, parser);
  }

  /** One value, which is required unless it has a default. */
  public <T> Declaration<T> one(String key, Function<String, T> parser) {
    return custom(key, (texts, others) -> parser.apply(single(required(texts)).orElseThrow()));
  }

  public <T> Declaration<Optional<T>> optional(String key, Function<String, T> parser) {
    return custom(key, (texts, others) -> single(texts).map(parser));
  }

  public Declaration<Boolean> toggle(String key) {
    return one(key, Values::isOn).byDefault("false");
  }

  public <E extends Enum<E>> Declaration<E> choice(String key, E usual) {
    return one(key, text -> Values.choice(text, usual.getDeclaringClass()))
        .byDefault(Messages.label(usual));
  }

  /**
   * The keys below {@code key}, which users name themselves, each with one value. Its flag takes
   * NAME=VALUE.
   */
  public Declaration<Map<String, String>> family(String key) {
    return this.<Map<String, String>>custom(
            key,
            (texts, others) -> {
              Map<String, String> values = new TreeMap<>();
              others
                  .below(key + ".")
                  .forEach(
                      (name, given) -> single(given).ifPresent(value -> values.put(name, value)));
              return values;
            })
        .family();
  }

  /** One path or more. */
  public Declaration<List<String>> paths(String key) {
    return custom(key, (texts, others) -> required(texts));
  }

  public static Optional<String> single(List<String> texts) {
    if (texts.size() > 1) {
      throw new IllegalArgumentException("takes one value, not a list");
    }
    return texts.stream().findFirst();
  }

  /** Names that may be a list, or be typed as "a,b" or "[a, b]". */
  public static List<String> names(List<String> texts) {
    return texts.stream()
        .flatMap(Pattern.compile("[\\[\\],\\s]+")::splitAsStream)
        .filter(name -> !name.isEmpty())
        .toList();
  }

  /** Text that separates its items by commas, and so may also be written as a list. */
  public static String joined(List<String> texts) {
    return String.join(", ", texts);
  }

  private static List<String> required(List<String> texts) {
    if (texts.isEmpty() || texts.stream().anyMatch(String::isBlank)) {
      throw new IllegalArgumentException(Settings.MISSING);
    }
    return texts;
  }
}
