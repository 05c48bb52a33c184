package dev.logsieve.pipeline.settings;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueFactory;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Storage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.collections4.SetUtils;
import org.jspecify.annotations.Nullable;

/** Merges the defaults, a file, --set and flags, in rising precedence, and checks every key. */
public final class SettingsLoader {
  private static final String DATE = "${date}";
  private static final Pattern ARM_PREFIX = Pattern.compile("^compare\\.arms\\.[^.]+\\.");

  private final List<Setting<?>> known;
  private final Map<String, List<String>> defaults = new TreeMap<>();
  private final List<String> mistakes;
  private final Set<String> fromFile = new HashSet<>();
  private final Set<String> undated = new TreeSet<>();

  private SettingsLoader(List<Setting<?>> known, List<String> mistakes) {
    this.mistakes = new ArrayList<>(mistakes);
    this.known = known;
    known.forEach(setting -> defaults.put(setting.key(), setting.defaults()));
  }

  /**
   * Loads settings. Mistakes are noted in the result, for {@link Settings#check}.
   *
   * @param known every setting of every command
   * @param assignments the KEY=VALUE of each --set
   */
  public static Settings load(
      List<Setting<?>> known,
      @Nullable String file,
      List<String> assignments,
      Map<String, List<String>> flags) {
    SettingsLoader loader = new SettingsLoader(known, List.of());
    Map<String, List<String>> set = loader.split(assignments);
    return loader.settings(
        file == null ? ConfigFactory.empty() : loader.read(file, set), set, flags);
  }

  /** Another day's settings come from the same reading of the file, and have their own mistakes. */
  private Settings settings(
      Config file, Map<String, List<String>> set, Map<String, List<String>> flags) {
    SettingsLoader own = new SettingsLoader(known, mistakes);
    return new Settings(
        own.merge(file, new TreeMap<>(set), flags),
        new Settings.Loading(
            own.mistakes,
            own.fromFile,
            own.undated,
            key -> declaration(key).filter(Setting::isSecret).isPresent()),
        day -> {
          Map<String, List<String>> dated = new TreeMap<>(flags);
          dated.put("date", List.of(day.toString()));
          return settings(file, set, dated);
        });
  }

  private Map<String, List<String>> merge(
      Config file, Map<String, List<String>> set, Map<String, List<String>> flags) {
    Config parsed = file;
    List<String> typedDate = flags.getOrDefault("date", set.getOrDefault("date", List.of()));
    if (!typedDate.isEmpty()) {
      parsed = parsed.withValue("date", ConfigValueFactory.fromAnyRef(typedDate.get(0)));
    }
    Map<String, List<String>> values = new TreeMap<>(flatten(resolve(parsed)));
    Map<String, List<String>> added = new TreeMap<>();
    for (Setting<?> setting : known.stream().filter(Setting::isAdditive).toList()) {
      added.put(
          setting.key(),
          Stream.of(values, set, flags)
              .flatMap(source -> source.getOrDefault(setting.key(), List.of()).stream())
              .toList());
    }
    values.putAll(flags);
    set.keySet().removeAll(flags.keySet());
    values.keySet().removeAll(set.keySet());
    fromFile.addAll(SetUtils.difference(values.keySet(), flags.keySet()));

    // Inside quotes HOCON leaves ${date} alone, and nobody means a folder of that name.
    List<String> date = typedDate.isEmpty() ? values.getOrDefault("date", List.of()) : typedDate;
    String day = date.isEmpty() || date.get(0).isEmpty() ? null : date.get(0);
    values.replaceAll((key, texts) -> texts.stream().map(text -> dated(key, text, day)).toList());
    values.putAll(set);
    values.putAll(added);
    values.keySet().forEach(this::checkKey);
    defaults.forEach(
        (key, value) ->
            values.merge(key, value, (given, fallback) -> given.isEmpty() ? fallback : given));
    return values;
  }

  private Map<String, List<String>> split(List<String> assignments) {
    Map<String, List<String>> set = new TreeMap<>();
    for (String assignment : assignments) {
      int equals = assignment.indexOf('=');
      if (equals < 1) {
        // What follows the key may be a secret.
        mistakes.add(
            "--set: " + assignment.replaceFirst("(?s)[^\\w.-].*", "...") + " is not KEY=VALUE");
      } else {
        // A key may be quoted as in a file.
        set.put(
            assignment.substring(0, equals).strip().replace("\"", ""),
            List.of(assignment.substring(equals + 1)));
      }
    }
    return set;
  }

  private Config read(String file, Map<String, List<String>> set) {
    Storage storage = Storage.configured(Settings.spark(set));
    return new SettingsFile(storage, mistakes::add).read(file);
  }

  /** With no --date, ${date} stands for itself, so that the environment cannot supply it. */
  private Config resolve(Config parsed) {
    try {
      Config resolved = parsed.withFallback(ConfigFactory.parseMap(Map.of("date", DATE))).resolve();
      return parsed.root().containsKey("date") ? resolved : resolved.withoutPath("date");
    } catch (ConfigException unresolved) {
      throw UserException.usage(
          "The settings file is wrong: " + unresolved.getMessage(),
          "A substitution must name date, another key or an environment variable.");
    }
  }

  private String dated(String key, String text, @Nullable String day) {
    if (declaration(key).filter(Setting::isVerbatim).isPresent()) {
      return text;
    }
    if (day == null && text.contains(DATE)) {
      undated.add(key);
    }
    return day == null ? text : text.replace(DATE, day);
  }

  /**
   * The key as it is declared. An arm of compare and a named query have the same, below their own.
   */
  static String declared(String key) {
    return ARM_PREFIX.matcher(key).replaceFirst("").replaceFirst("^queries\\.[^.]+\\.", "query.");
  }

  private Optional<Setting<?>> declaration(String key) {
    return known.stream().filter(setting -> setting.hasKey(declared(key))).findFirst();
  }

  private void checkKey(String key) {
    String name = declared(key);
    if (name.startsWith("spark.spark.")) {
      mistakes.add(key + ": inside the spark block, leave out the leading 'spark.'");
    } else if (!name.startsWith("spark.") && declaration(key).isEmpty()) {
      List<String> keys =
          known.stream()
              .map(setting -> setting.key() + (setting.isFamily() ? ".NAME" : ""))
              .toList();
      mistakes.add(key + ": unknown key" + Messages.suggestion(name, keys));
    }
  }

  private Map<String, List<String>> flatten(Config config) {
    Map<String, List<String>> flat = new TreeMap<>();
    flatten(config.root(), "", flat);
    return flat;
  }

  private void flatten(ConfigObject object, String prefix, Map<String, List<String>> flat) {
    object.forEach(
        (name, value) -> {
          if (value instanceof ConfigObject nested) {
            flatten(nested, prefix + name + ".", flat);
          } else {
            flat.put(prefix + name, texts(prefix + name, value));
          }
        });
  }

  private List<String> texts(String key, ConfigValue value) {
    Config holder = value.atKey("value");
    try {
      return switch (value.valueType()) {
        case NULL -> List.of();
        case LIST -> holder.getStringList("value");
        default -> List.of(holder.getString("value"));
      };
    } catch (ConfigException.WrongType nested) {
      mistakes.add(key + ": a list may hold only text and numbers");
      return List.of();
    }
  }
}
