package dev.logsieve.pipeline.settings;

import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One setting, declared once: its key, flag, default and parser, and whether it shapes the result.
 * A {@link SettingGroup} makes it, and {@link Settings#get} gives its value.
 */
public final class Setting<T> {
  private final String key;
  private final List<String> defaults;
  private final @Nullable Flag flag;
  private final Parser<T> parser;
  private final boolean verbatim;
  private final boolean family;
  private final boolean secret;
  private final boolean additive;
  private final @Nullable Function<T, String> identity;

  /** Makes a value from its texts, or says what is wrong with an IllegalArgumentException. */
  public interface Parser<T> {
    /** It may get other settings. If one of those is wrong, only that one is reported. */
    T parse(List<String> texts, Settings others);
  }

  /**
   * How it is typed on the command line.
   *
   * @param label what its value is called; empty for a switch
   */
  public record Flag(String name, String label, String help, boolean repeats) {}

  private Setting(Declaration<T> declared, @Nullable Function<T, String> identity) {
    this.key = declared.key;
    this.defaults = declared.defaults;
    this.flag = declared.flag;
    this.verbatim = declared.verbatim;
    this.family = declared.family;
    this.secret = declared.secret;
    this.additive = declared.additive;
    this.parser = declared.parser;
    this.identity = identity;
  }

  public String key() {
    return key;
  }

  public Optional<Flag> flag() {
    return Optional.ofNullable(flag);
  }

  /** Each way to give it, for a message. */
  public String names() {
    return flag == null ? key() : flag.name() + " or " + key();
  }

  /** Whether a key is its own, or for a family one of those below its own. */
  public boolean hasKey(String given) {
    return family ? given.startsWith(key + ".") : given.equals(key);
  }

  boolean isVerbatim() {
    return verbatim;
  }

  boolean isAdditive() {
    return additive;
  }

  public boolean isFamily() {
    return family;
  }

  public boolean isSecret() {
    return secret;
  }

  List<String> defaults() {
    return defaults;
  }

  T parse(List<String> texts, Settings others) {
    return parser.parse(texts, others);
  }

  /** The value that a rerun must repeat; empty if the setting does not shape the result. */
  Optional<String> identity(Settings settings) {
    return Optional.ofNullable(identity).map(text -> text.apply(settings.get(this)));
  }

  /** A setting in the making. There is no way to finish it but to say if it shapes the result. */
  public static final class Declaration<T> {
    private final Consumer<Setting<T>> group;
    private final String key;
    private Parser<T> parser;
    private List<String> defaults = List.of();
    private @Nullable Flag flag;
    private boolean verbatim;
    private boolean family;
    private boolean secret;
    private boolean additive;

    Declaration(Consumer<Setting<T>> group, String key, Parser<T> parser) {
      this.group = group;
      this.key = key;
      this.parser = parser;
    }

    public Declaration<T> byDefault(String text) {
      defaults = List.of(text);
      return this;
    }

    public Declaration<T> flag(String name, String label, String help) {
      flag = new Flag(name, label, help, false);
      return this;
    }

    public Declaration<T> repeatingFlag(String name, String label, String help) {
      flag = new Flag(name, label, help, true);
      return this;
    }

    /** Marks the setting's text as code, in which ${date} is not replaced. */
    public Declaration<T> verbatim() {
      verbatim = true;
      return this;
    }

    /** Has the setting's values shown by name alone. */
    public Declaration<T> secret() {
      secret = true;
      return this;
    }

    /** Has a flag and --set add to the file's values, where they would replace them. */
    public Declaration<T> additive() {
      additive = true;
      return this;
    }

    Declaration<T> family() {
      family = true;
      return this;
    }

    /** Validates the value against other settings. The check throws as a parser does. */
    public Declaration<T> check(BiConsumer<T, Settings> check) {
      Parser<T> unchecked = parser;
      parser =
          (texts, others) -> {
            T value = unchecked.parse(texts, others);
            check.accept(value, others);
            return value;
          };
      return this;
    }

    /**
     * A run with another value needs --overwrite.
     *
     * @param identity the value in a form that does not depend on the typing. Outputs store it, so
     *     it must never change; an empty text stands for a setting that an older output lacks.
     */
    public Setting<T> shapesResult(Function<T, String> identity) {
      return declare(identity);
    }

    /** A rerun may have another value. */
    public Setting<T> leavesResultAlone() {
      return declare(null);
    }

    private Setting<T> declare(@Nullable Function<T, String> identity) {
      Setting<T> setting = new Setting<>(this, identity);
      group.accept(setting);
      return setting;
    }
  }
}
