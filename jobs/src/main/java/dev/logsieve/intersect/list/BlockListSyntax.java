package dev.logsieve.intersect.list;

import dev.logsieve.reader.json.Bytes;
import dev.logsieve.reader.json.Slice;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** The forms in which block lists are published: comments, hosts files and Adblock's rules. */
final class BlockListSyntax {
  private static final Pattern SPACES = Pattern.compile("[ \\t]+");
  private static final Set<String> SINKS = Set.of("0.0.0.0", "127.0.0.1", "::", "::1");
  private static final Pattern SYSTEM_NAME =
      Pattern.compile(
          "(?i)localhost[46]?(\\.localdomain[46]?)?|local|broadcasthost|ip6-[a-z]+|0\\.0\\.0\\.0");
  private static final Pattern ADBLOCK_HOST = Pattern.compile("\\|\\|([^/^$|]+)\\^");

  /** An exception, an anchor, an element rule; or, where it is no URL, an option or a separator. */
  private static final Pattern ADBLOCK_RULE =
      Pattern.compile("(?s)(?:@@|\\||[^/]*#[@?$%]{0,2}#|(?![^/]*//)[^$^]*[$^]).*");

  private BlockListSyntax() {}

  static boolean startsLikeComment(Slice line) {
    return line.hasAt(line.start(), "#")
        || line.hasAt(line.start(), "!")
        || line.hasAt(line.start(), "[adblock");
  }

  /** Whether any method below could make something of a line. Most lines are plain entries. */
  static boolean mayApplyTo(Slice line) {
    for (int position = line.start(); position < line.end(); position++) {
      byte next = line.bytes()[position];
      if ((next <= '$' && next >= 0) || next == '|' || next == '^' || next == '@') {
        return true;
      }
    }
    return false;
  }

  /** Where a comment after an entry starts, or the line's end. After a path it needs "# ". */
  static int commentStart(Slice line) {
    byte[] bytes = line.bytes();
    int slash = Bytes.find(bytes, line.start(), line.end(), '/');
    int mark = line.start();
    while ((mark = Bytes.find(bytes, mark + 1, line.end(), '#')) < line.end()) {
      if (isSpace(bytes[mark - 1])
          && (mark < slash || mark + 1 == line.end() || isSpace(bytes[mark + 1]))) {
        return mark;
      }
    }
    return line.end();
  }

  private static boolean isSpace(byte value) {
    return value == ' ' || value == '\t';
  }

  /** The hosts of a line of a hosts file, less the system's own. Empty for any other line. */
  static Optional<List<String>> hosts(String line) {
    List<String> words = List.of(SPACES.split(StringUtils.substringBefore(line, '#').strip(), -1));
    if (words.size() < 2 || words.stream().anyMatch(word -> word.contains("/"))) {
      return Optional.empty();
    }
    List<String> hosts =
        words.stream().skip(1).filter(word -> !SYSTEM_NAME.matcher(word).matches()).toList();
    boolean isSystemsOwn =
        hosts.isEmpty() && words.get(0).matches("[\\p{XDigit}:.]*[:.][\\p{XDigit}:.]*(%\\w+)?");
    return SINKS.contains(words.get(0)) || isSystemsOwn ? Optional.of(hosts) : Optional.empty();
  }

  /** The host of {@code ||a.test^}. */
  static Optional<String> adblockHost(String line) {
    Matcher rule = ADBLOCK_HOST.matcher(line);
    return rule.matches() ? Optional.of(rule.group(1)) : Optional.empty();
  }

  static boolean isAdblockRule(String line) {
    return ADBLOCK_RULE.matcher(line).matches();
  }
}
