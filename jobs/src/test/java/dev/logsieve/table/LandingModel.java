package dev.logsieve.table;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.reader.error.UserException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.function.IORunnable;
import org.junit.jupiter.api.function.Executable;

/**
 * Random things happen to a landing folder and its table. After each load, the table must have
 * every whole record that any load could see, once, unless its file is held back for a good reason.
 */
final class LandingModel {
  /** The settings of one load. The files to reload and to mark are paths. */
  record Load(String form, boolean hasFolderColumn, List<String> reload, List<String> mark) {}

  /** The table that is tested. */
  interface Target {
    /**
     * Returns the paths of the files that are held back. It runs {@code meanwhile} at some point of
     * the load, and throws a UserException if the load is refused.
     */
    Set<String> load(Load load, IORunnable meanwhile) throws Exception;

    List<Integer> numbers();

    void delete(int number);

    /** Returns the action that takes the table back to its present state. */
    Executable rollback() throws Exception;
  }

  private final Target table;
  private final Random random;
  private final ModelFolder folder;
  private final Deque<State> history = new ArrayDeque<>();

  /** The logs that were edited, and are not settled yet. */
  private final Set<ModelLog> edited = new HashSet<>();

  /** The logs of which a load has seen any byte. */
  private final Set<ModelLog> seen = new HashSet<>();

  /** The logs whose start-up line may be loaded once more, if they go on under another name. */
  private final Set<ModelLog> seenWithOneRecord = new HashSet<>();

  /** The names that a load has seen with two records at most. A start-up line is half of those. */
  private final Set<String> shortFiles = new HashSet<>();

  /** The logs that were held back under such a name. */
  private final Set<ModelLog> likeAnEdit = new HashSet<>();

  private String form;
  private boolean hasFolderColumn;
  private Set<Integer> rows = new TreeSet<>();

  /** The records that no load may add, since they were loaded or marked before. */
  private Set<Integer> done = new TreeSet<>();

  /** The most start-up lines that marking has kept out of the table. */
  private int markedBanners;

  private Set<String> held = Set.of();

  private record State(Executable rollback, Set<Integer> rows, Set<Integer> done) {}

  LandingModel(Path landing, Target table, long seed) throws Exception {
    this.table = table;
    this.random = new Random(seed * 7919);
    this.form = ModelLog.FORMS.get((int) (seed % ModelLog.FORMS.size()));
    this.folder = new ModelFolder(landing.resolve("host=a"), form, random);
    load();
  }

  /** {@code others} are further steps, which change no row that a load would not. */
  void run(int steps, Map<String, Executable> others) throws Throwable {
    List<String> actions =
        ListUtils.union(
            List.of(
                "load",
                "load",
                "load",
                "load",
                "load",
                "rotate in a load",
                "edit",
                "repair",
                "delete a row",
                "change a setting",
                "roll back"),
            List.copyOf(new TreeSet<>(others.keySet())));
    for (int step = 0; step < steps; step++) {
      if (random.nextInt(5) < 3) {
        folder.change(log -> !edited.contains(log));
        continue;
      }
      String action = folder.any(actions);
      folder.steps.add(action.toUpperCase(Locale.ROOT));
      switch (action) {
        case "load" -> load();
        case "rotate in a load" -> rotateInALoad();
        case "edit" -> edit();
        case "repair" -> repair();
        case "delete a row" -> deleteARow();
        case "change a setting" -> changeASetting();
        case "roll back" -> rollBack();
        default -> others.get(action).execute();
      }
    }
    folder.finish();
    load();
  }

  Load settings() {
    return new Load(form, hasFolderColumn, List.of(), List.of());
  }

  void load() throws Exception {
    compare(table.load(settings(), () -> {}), true);
  }

  void forgetHistory() {
    history.clear();
  }

  private void rotateInALoad() throws Exception {
    List<String> names = folder.names(file -> !edited.contains(file.log()));
    if (!names.isEmpty()) {
      Map<String, ModelFolder.Landed> beforeRotation = Map.copyOf(folder.files);
      Set<String> heldPaths = table.load(settings(), () -> folder.rotate(folder.any(names)));
      noteLikeAnEdit(heldPaths, beforeRotation);
      compare(heldPaths, false);
      load();
    }
  }

  private void edit() throws Exception {
    load();
    List<String> names =
        folder.names(
            file ->
                file.hasAll()
                    && file.whole().size() > 5
                    && !hasHeldFile(file.log())
                    && file.log().readAs.equals(Set.of(form)));
    if (!names.isEmpty()) {
      String name = folder.any(names);
      ModelLog log = folder.files.get(name).log();
      edited.add(log);
      folder.scrub(name);
      history.clear();
      load();
      assertThat(held).as(this::describe).contains(name);
    }
  }

  private boolean hasHeldFile(ModelLog log) {
    return held.stream().map(folder.files::get).anyMatch(file -> file != null && file.log() == log);
  }

  /** Reloads or marks a file that has all of its log. */
  private void repair() throws Exception {
    load();
    List<String> whole =
        folder.names(
            file ->
                file.hasAll()
                    && file.whole().size() > 1
                    && !likeAnEdit.contains(file.log())
                    && (edited.contains(file.log())
                        || file.log().readAs.equals(Set.of(form))
                        || hasHeldFile(file.log())));
    List<String> wholeAndHeld = whole.stream().filter(held::contains).toList();
    if (whole.isEmpty()) {
      return;
    }
    String name = folder.any(wholeAndHeld.isEmpty() ? whole : wholeAndHeld);
    ModelLog log = folder.files.get(name).log();
    List<String> path = List.of(folder.path(name).toString());
    boolean reloads = random.nextBoolean();
    folder.steps.add((reloads ? "RELOAD " : "MARK ") + name);
    if (reloads) {
      List<Integer> old = ListUtils.union(log.removed, log.numbers);
      rows.removeAll(old);
      done.removeAll(old);
    } else {
      done.addAll(log.numbers);
      markedBanners++;
    }
    edited.remove(log);
    history.clear();
    Load repair =
        new Load(form, hasFolderColumn, reloads ? path : List.of(), reloads ? List.of() : path);
    compare(loadOrFinishFirst(repair), true);
    assertThat(held).as(this::describe).doesNotContain(name);
  }

  /** A reload may be refused while a file is not whole. It must then change nothing. */
  private Set<String> loadOrFinishFirst(Load repair) throws Exception {
    List<Integer> before = table.numbers();
    try {
      return table.load(repair, () -> {});
    } catch (UserException refusal) {
      assertThat(refusal).as(this::describe).hasMessageContaining("is not whole, and may hold");
      assertThat(table.numbers()).as(this::describe).containsExactlyInAnyOrderElementsOf(before);
      folder.steps.add("REFUSED");
      folder.finish();
      for (String copy : folder.names(file -> !file.hasAll())) {
        folder.delete(copy);
      }
      return table.load(repair, () -> {});
    }
  }

  private void deleteARow() {
    if (!rows.isEmpty()) {
      int number = folder.any(List.copyOf(rows));
      table.delete(number);
      rows.remove(number);
    }
  }

  /** A file of JSON lines gives the same records under three forms. */
  private void changeASetting() {
    if (folder.logs.get(0).form.equals("lines") && random.nextBoolean()) {
      form = folder.any(List.of("lines", ".", "prefixed"));
    } else {
      hasFolderColumn = !hasFolderColumn;
    }
    folder.steps.add(settings().toString());
  }

  private void rollBack() throws Throwable {
    if (history.size() > 1 && edited.isEmpty()) {
      history.pop();
      history.element().rollback.execute();
      rows = new TreeSet<>(history.element().rows);
      done = new TreeSet<>(history.element().done);
    }
  }

  /**
   * Checks the table after a load.
   *
   * @param isComplete whether the load could see every file as it is now
   */
  void compare(Set<String> heldPaths, boolean isComplete) throws Exception {
    held = heldPaths.stream().map(FilenameUtils::getName).collect(toSet());
    noteLikeAnEdit(heldPaths, folder.files);
    shortFiles.addAll(folder.names(file -> file.whole().size() < 3));
    Set<Integer> allowed = new TreeSet<>();
    Set<Integer> needed = new TreeSet<>();
    for (ModelFolder.Landed file : folder.files.values()) {
      seen.add(file.log());
      file.log().readAs.add(form);
      if (file.log().nearlyWholeIn(file.length()).size() > 0 && file.whole().size() < 2) {
        seenWithOneRecord.add(file.log());
      }
      if (!edited.contains(file.log())) {
        allowed.addAll(file.log().nearlyWholeIn(file.length()));
        needed.addAll(isComplete && !hasHeldFile(file.log()) ? file.whole() : List.of());
      }
    }
    for (Set<Integer> numbers : List.of(allowed, needed)) {
      numbers.removeAll(done);
      numbers.addAll(rows);
      numbers.remove(ModelLog.BANNER);
    }
    List<Integer> all = table.numbers();
    List<Integer> own = all.stream().filter(number -> number != ModelLog.BANNER).toList();
    assertThat(own)
        .as(this::describe)
        .doesNotHaveDuplicates()
        .containsAll(needed)
        .isSubsetOf(allowed);
    rows = new TreeSet<>(own);
    done.addAll(own);
    checkBanners(all.size() - own.size());
    if (isComplete) {
      assertThat(held).as(this::describe).allMatch(name -> mayBeHeld(folder.files.get(name)));
      history.push(new State(table.rollback(), Set.copyOf(rows), Set.copyOf(done)));
    }
  }

  private void noteLikeAnEdit(Set<String> heldPaths, Map<String, ModelFolder.Landed> files) {
    heldPaths.stream()
        .map(FilenameUtils::getName)
        .filter(shortFiles::contains)
        .map(files::get)
        .filter(Objects::nonNull)
        .map(ModelFolder.Landed::log)
        .filter(ModelLog::hasBanner)
        .forEach(likeAnEdit::add);
  }

  /** A file that has only its start-up line may count as a copy of another. */
  private void checkBanners(int count) {
    List<ModelLog> logs = seen.stream().filter(ModelLog::hasBanner).toList();
    long withRows = logs.stream().filter(log -> !Collections.disjoint(log.numbers, rows)).count();
    assertThat((long) count)
        .as(this::describe)
        .isBetween(withRows - markedBanners, (long) logs.size() + seenWithOneRecord.size());
  }

  private boolean mayBeHeld(ModelFolder.Landed file) {
    boolean lacksOriginal =
        !file.hasAll()
            && folder.names(other -> other.log() == file.log() && other.hasAll()).isEmpty();
    return edited.contains(file.log())
        || likeAnEdit.contains(file.log())
        || seen.stream()
                .filter(log -> log == file.log() || log.hasBanner())
                .flatMap(log -> log.readAs.stream())
                .distinct()
                .count()
            > 1
        || (!file.isLive() && lacksOriginal)
        // Its envelope may be another than that of a document that began with the same record.
        || (form.equals(".records[]") && file.whole().equals(List.of(ModelLog.BANNER)));
  }

  private String describe() {
    return form + ", with " + held + " held back, after\n" + String.join("\n", folder.steps) + "\n";
  }
}
