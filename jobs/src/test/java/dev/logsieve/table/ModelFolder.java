package dev.logsieve.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.collections4.ListUtils;

/**
 * A landing folder in which logs are written, cut, rotated, compressed, copied, edited and deleted.
 */
final class ModelFolder {
  /** By name. */
  final Map<String, Landed> files = new TreeMap<>();

  final List<ModelLog> logs = new ArrayList<>();
  final List<String> steps = new ArrayList<>();

  private final Path folder;
  private final String form;
  private final Random random;
  private final boolean hasBanner;
  private int count = 1;
  private long clock = 1_700_000_000_000L;

  /**
   * A file with the start of a log.
   *
   * @param isLive whether the log is still written to it
   */
  record Landed(ModelLog log, int length, boolean isLive, boolean isCompressed) {
    List<Integer> whole() {
      return log.wholeIn(length);
    }

    boolean hasAll() {
      return length == log.text().length();
    }
  }

  ModelFolder(Path folder, String form, Random random) throws IOException {
    this.folder = Files.createDirectories(folder);
    this.form = form;
    this.random = random;
    this.hasBanner = random.nextBoolean();
    start(newName());
    finish();
  }

  Path path(String name) {
    return folder.resolve(name);
  }

  private String newName() {
    return "log-" + random.nextInt(10) + "-" + count++;
  }

  <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  List<String> names(Predicate<Landed> test) {
    return files.keySet().stream().filter(name -> test.test(files.get(name))).toList();
  }

  /**
   * Does one thing that servers and their operators do. {@code isSettled} says which logs may be
   * copied.
   */
  void change(Predicate<ModelLog> isSettled) throws IOException {
    List<String> live = names(Landed::isLive);
    // The copy of a single record cannot be told from a start-up line.
    List<String> copyable = names(file -> isSettled.test(file.log) && file.whole().size() > 1);
    String action =
        any(
            List.of(
                "start",
                "grow",
                "grow",
                "grow",
                "grow",
                "rotate",
                "copytruncate",
                "redeliver",
                "copy a part",
                "delete"));
    List<String> choices =
        switch (action) {
          case "grow" -> live;
          case "copytruncate" -> ListUtils.intersection(live, copyable);
          case "redeliver", "copy a part" -> copyable;
          case "delete" -> names(file -> isSettled.test(file.log));
          default -> names(file -> true);
        };
    if (action.equals("start") || choices.isEmpty()) {
      start(newName());
      return;
    }
    String name = any(choices);
    Landed file = files.get(name);
    steps.add(action + " " + name);
    switch (action) {
      case "grow" -> grow(name);
      case "rotate" -> rotate(name);
      case "copytruncate" -> {
        write(newName(), new Landed(file.log, file.length, false, false));
        start(name);
      }
      case "redeliver" ->
          write(
              newName(),
              new Landed(file.log, file.length, false, file.hasAll() && random.nextBoolean()));
      case "copy a part" -> {
        int least = Math.min(file.length, file.log.upTo(2).length() + 1);
        write(
            newName(), new Landed(file.log, anyLength(file.log, least, file.length), false, false));
      }
      default -> delete(name);
    }
  }

  /** Renames or compresses a file. A live one mostly gets a successor. */
  void rotate(String name) throws IOException {
    Landed file = files.get(name);
    String rotated = newName();
    if (file.hasAll() && random.nextInt(3) == 0) {
      FileTime modified = Files.getLastModifiedTime(path(name));
      write(rotated, new Landed(file.log, file.length, false, true));
      Files.setLastModifiedTime(path(rotated), modified);
      delete(name);
    } else {
      Files.move(path(name), path(rotated));
      files.put(rotated, files.remove(name));
      steps.add("renamed " + name + " to " + rotated);
    }
    if (file.isLive && random.nextInt(4) > 0) {
      start(name);
    }
  }

  private void start(String name) throws IOException {
    ModelLog log = new ModelLog(form);
    logs.add(log);
    log.add(hasBanner ? ModelLog.BANNER : count++, random);
    files.put(name, new Landed(log, 0, true, false));
    grow(name);
  }

  private void grow(String name) throws IOException {
    Landed file = files.get(name);
    for (int left = random.nextInt(10) == 0 ? 12 : random.nextInt(4); left > 0; left--) {
      file.log.add(count++, random);
    }
    int all = file.log.text().length();
    int length = random.nextInt(3) > 0 ? all : anyLength(file.log, file.length, all);
    write(name, new Landed(file.log, length, true, false));
  }

  /** Mostly near the end of a record, where a cut is hardest to notice. */
  private int anyLength(ModelLog log, int least, int most) {
    int length =
        random.nextBoolean()
            ? random.nextInt(least, most + 1)
            : log.upTo(random.nextInt(log.numbers.size() + 1)).length()
                + any(List.of(-2, -1, 0, 0, 0, 1, 6));
    return Math.max(least, Math.min(most, length));
  }

  /** Writes the rest of every live log. */
  void finish() throws IOException {
    for (String name : names(file -> file.isLive && !file.hasAll())) {
      ModelLog log = files.get(name).log;
      write(name, new Landed(log, log.text().length(), true, false));
    }
  }

  /** Takes one record out of a file that has all its log, and deletes the log's other files. */
  void scrub(String name) throws IOException {
    Landed file = files.get(name);
    for (String other : names(each -> each.log == file.log)) {
      if (!other.equals(name)) {
        delete(other);
      }
    }
    int first = hasBanner ? 1 : 0;
    int index = random.nextInt(first, file.log.numbers.size());
    steps.add("scrub " + file.log.numbers.get(index) + " from " + name);
    file.log.remove(index);
    write(name, new Landed(file.log, file.log.text().length(), file.isLive, file.isCompressed));
  }

  void delete(String name) throws IOException {
    Files.delete(path(name));
    files.remove(name);
  }

  private void write(String name, Landed file) throws IOException {
    try (OutputStream plain = Files.newOutputStream(path(name));
        OutputStream out = file.isCompressed ? new GZIPOutputStream(plain) : plain) {
      out.write(file.log.text().substring(0, file.length).getBytes(UTF_8));
    }
    Files.setLastModifiedTime(path(name), FileTime.fromMillis(clock += 1000));
    files.put(name, file);
    steps.add(
        name
            + " has "
            + file.whole()
            + " in "
            + file.length
            + (file.hasAll() ? "" : " cut")
            + (file.isCompressed ? " compressed" : "")
            + " bytes");
  }
}
