package dev.logsieve.ingest;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.json.Field;
import java.io.Serializable;
import java.util.regex.Pattern;

/** One of the user's named expressions over a record. */
public record Rule(Kind kind, String name, String sql) implements Serializable {
  /** What its value is for. */
  public enum Kind {
    EXCLUDE,
    REQUIRE,
    COLUMN;

    String key() {
      return "ingest." + (this == COLUMN ? "columns" : Messages.label(this));
    }
  }

  /** Says with an IllegalArgumentException what is wrong, as far as that shows without Spark. */
  void check() {
    if (name.isEmpty() || !name.chars().allMatch(Field::isBare)) {
      throw new IllegalArgumentException(
          "give NAME=SQL, with a name of letters, digits, _ and -, in place of \""
              + Messages.printable(name)
              + "\""
              + (kind == Kind.COLUMN && name.contains(".")
                  ? "; to replace a nested field, drop it and add a column"
                  : ""));
    }
    if (sql.contains("${date}")) {
      throw new IllegalArgumentException(
          "nothing is pasted into SQL, so write :date, with no quotes, in place of ${date}");
    }
  }

  String key() {
    return kind.key() + "." + name;
  }

  /** Whether its name is also a word of its SQL, outside quoted text. */
  boolean readsItsOwnName() {
    return Pattern.compile(
            "(?<![\\w.:])" + Pattern.quote(name) + "(?![\\w(])", Pattern.CASE_INSENSITIVE)
        .matcher(sql.replaceAll("'[^']*'", ""))
        .find();
  }

  /** Whether its SQL has this word, also in quoted text. */
  boolean hasWord(String word) {
    return Pattern.compile("(?<!\\w)" + Pattern.quote(word) + "(?!\\w)", Pattern.CASE_INSENSITIVE)
        .matcher(sql)
        .find();
  }

  /**
   * For use inside a query, once it is known to be one expression. The line break ends any comment.
   */
  public String inBrackets() {
    return "(" + sql + "\n)";
  }
}
