package dev.logsieve.pipeline.settings;

import dev.logsieve.reader.error.Secrets;
import dev.logsieve.reader.error.UserException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The settings of one command: flat keys with texts, from which each {@link Setting} is parsed
 * once.
 */
public final class Settings {
  static final String MISSING = "is missing or empty";

  private final SortedMap<String, List<String>> texts;
  private final Loading loading;
  private final Function<LocalDate, Settings> onDay;
  private final Map<Setting<?>, Supplier<?>> parsed = new HashMap<>();
  private final Map<Setting<?>, Supplier<?>> fixed = new HashMap<>();

  /**
   * What was noticed while the settings were loaded.
   *
   * @param fromFile the keys whose value is the settings file's
   * @param undated the keys that use the date although none is given. That is a mistake only if the
   *     command reads them.
   */
  record Loading(
      List<String> mistakes,
      Set<String> fromFile,
      Set<String> undated,
      Predicate<String> isPrivate) {}

  /** A wrong value. It passes through the parsers of the settings that depend on it. */
  private static final class Mistake extends RuntimeException {
    private static final long serialVersionUID = 1;

    Mistake(String message) {
      super(message);
    }
  }

  /**
   * A setting's value is not known until the input is listed. The settings that depend on it are
   * checked then.
   */
  public static final class Pending extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  Settings(Map<String, List<String>> texts, Loading loading, Function<LocalDate, Settings> onDay) {
    this.onDay = onDay;

    this.texts = new TreeMap<>(texts);
    this.loading = loading;
  }

  /** A copy in which {@code overrides} win. */
  public Settings with(Map<String, List<String>> overrides) {
    Settings copy = new Settings(texts, loading, day -> onDay(day).with(overrides));
    copy.texts.putAll(overrides);
    copy.fixed.putAll(fixed);
    return copy;
  }

  /** A copy in which a setting has a value that was worked out, and not typed. */
  public <T> Settings with(Setting<T> setting, T value) {
    Settings copy = new Settings(texts, loading, day -> onDay(day).with(setting, value));
    copy.fixed.putAll(fixed);
    copy.fixed.put(setting, () -> value);
    return copy;
  }

  /** What they would be if --date were this day. */
  public Settings onDay(LocalDate day) {
    return onDay.apply(day);
  }

  /**
   * Returns a setting's value. A wrong one throws, so outside a parser {@link #check} comes first.
   */
  @SuppressWarnings("unchecked") // Each is stored under its own setting.
  public <T> T get(Setting<T> setting) {
    Supplier<?> value = fixed.getOrDefault(setting, parsed.get(setting));
    if (value == null) {
      value = parse(setting);
      parsed.put(setting, value);
    }
    return (T) value.get();
  }

  private <T> Supplier<T> parse(Setting<T> setting) {
    try {
      T value = setting.parse(texts(setting), this);
      return () -> value;
    } catch (IllegalArgumentException | DateTimeException wrong) {
      String remedy =
          MISSING.equals(wrong.getMessage())
              ? setting.flag().map(flag -> "; give " + flag.name()).orElse("")
              : "";
      return () -> {
        throw new Mistake(setting.key() + ": " + wrong.getMessage() + remedy);
      };
    }
  }

  /** Empty if it is wrong. */
  public <T> Optional<T> find(Setting<T> setting) {
    try {
      return Optional.of(get(setting));
    } catch (Mistake | Pending reportedByCheck) {
      return Optional.empty();
    }
  }

  public boolean isFromFile(Setting<?> setting) {
    return loading.fromFile.contains(setting.key());
  }

  /** What was given for it, or else its default, unparsed. */
  public List<String> texts(Setting<?> setting) {
    return texts(setting.key());
  }

  public List<String> texts(String key) {
    return texts.getOrDefault(key, List.of());
  }

  /** What is wrong with some settings, with Spark's, and with how all were given. */
  public Set<String> mistakes(List<Setting<?>> settings) {
    Set<String> mistakes = new LinkedHashSet<>(loading.mistakes);
    for (String key : loading.undated) {
      String name = SettingsLoader.declared(key);
      if (name.startsWith("spark.")
          || settings.stream()
              .anyMatch(setting -> setting.hasKey(name) && !fixed.containsKey(setting))) {
        mistakes.add(key + ": uses ${date}; give --date YYYY-MM-DD");
      }
    }
    for (Setting<?> setting : settings) {
      try {
        get(setting);
      } catch (Mistake mistake) {
        mistakes.add(String.valueOf(mistake.getMessage()));
      } catch (Pending checkedLater) {
        // It is neither right nor wrong yet.
      }
    }
    mistakes.addAll(SparkSettings.mistakes(spark()));
    return mistakes;
  }

  /** Reports all {@link #mistakes} together. */
  public void check(List<Setting<?>> settings) {
    refuse(mistakes(settings));
  }

  /** Throws if there is any mistake. */
  public static void refuse(Collection<String> mistakes) {
    if (!mistakes.isEmpty()) {
      throw UserException.usage(
          "The settings are wrong:\n  " + String.join("\n  ", mistakes),
          "See --help for the flags, and docs/settings.md for every key.");
    }
  }

  /** Returns the values of the settings that shape the result, by key. */
  public SortedMap<String, String> identity(List<Setting<?>> settings) {
    SortedMap<String, String> identity = new TreeMap<>();
    settings.forEach(
        setting -> setting.identity(this).ifPresent(text -> identity.put(setting.key(), text)));
    identity.values().removeIf(String::isEmpty);
    return identity;
  }

  /** The keys that start with {@code prefix}, less the prefix. */
  public Map<String, List<String>> below(String prefix) {
    Map<String, List<String>> found = new TreeMap<>();
    texts
        .subMap(prefix, prefix + Character.MAX_VALUE)
        .forEach((key, value) -> found.put(key.substring(prefix.length()), value));
    return found;
  }

  /** What is passed to Spark, under Spark's own names. */
  public Map<String, String> spark() {
    return spark(texts);
  }

  static Map<String, String> spark(Map<String, List<String>> texts) {
    Map<String, String> spark = new TreeMap<>();
    texts.forEach((key, value) -> spark.put(key, String.join(",", value)));
    spark.keySet().removeIf(key -> !key.startsWith("spark."));
    return spark;
  }

  /** Every key that has a value, with secrets masked. */
  public Map<String, String> shown() {
    Map<String, String> shown = new TreeMap<>();
    texts.forEach(
        (key, value) -> {
          if (!value.isEmpty()) {
            shown.put(key, shown(key, String.join(", ", value)));
          }
        });
    return shown;
  }

  private String shown(String key, String value) {
    String name = SettingsLoader.declared(key);
    return loading.isPrivate.test(key)
            || (name.startsWith("spark.") && !SparkSettings.isHarmless(name, value))
        ? Secrets.MASK
        : Secrets.mask(value);
  }
}
