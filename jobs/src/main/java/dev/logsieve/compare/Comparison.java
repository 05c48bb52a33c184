package dev.logsieve.compare;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.reader.error.Words;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Runs arms against each other: a warm-up whose results are checked equal, then timed rounds in
 * rotating order, so that no arm always follows the same one.
 */
public final class Comparison {
  private final Engine engine;
  private final Path workFolder;
  private final Set<String> approximate;
  private final Map<Arm, Standing> standings = new LinkedHashMap<>();
  private final Consumer<String> progress;
  private @Nullable RowCheck check;
  private String reference = "";

  /**
   * Sets a comparison up.
   *
   * @param approximate the columns that may differ by rounding
   * @param progress is told of each run before it starts
   */
  public Comparison(
      Engine engine,
      List<Arm> arms,
      Set<String> approximate,
      Path workFolder,
      Consumer<String> progress) {
    this.engine = engine;
    this.workFolder = workFolder;
    this.approximate = approximate;
    this.progress = progress;
    arms.forEach(
        arm -> standings.put(arm, new Standing(arm.name(), arm.description(), arm.isBaseline())));
  }

  /** If no arm of logsieve's own can run, this throws what stopped the first. */
  public Contest run(String title, int rounds) throws IOException {
    List<Arm> arms = new ArrayList<>(standings.keySet());
    arms.sort(Comparator.comparing(Arm::isBaseline));
    for (Arm arm : arms) {
      if (arm.isBaseline() && !arms.get(0).isBaseline()) {
        requireReference();
      }
      attempt(arm, "warm-up", this::checkRows);
    }
    requireReference();
    for (int round = 1; round <= rounds; round++) {
      for (Arm arm : order(arms, round)) {
        attempt(arm, "round " + round + " of " + rounds, Comparison::record);
      }
    }
    return Contest.of(title, List.copyOf(standings.values()), reference);
  }

  /** Each arm takes each place in turn, and every other round runs backwards. */
  static <T> List<T> order(List<T> arms, int round) {
    List<T> order = new ArrayList<>(arms);
    Collections.rotate(order, -round);
    if (round % 2 == 0 && order.size() > 2) {
      Collections.reverse(order.subList(1, order.size()));
    }
    return order;
  }

  private void requireReference() {
    if (check == null) {
      ExceptionUtils.rethrow(
          standings.values().stream()
              .map(standing -> standing.failure)
              .filter(Objects::nonNull)
              .findFirst()
              .orElseThrow());
    }
  }

  private void attempt(Arm arm, String stage, BiConsumer<Standing, Trial> use) throws IOException {
    Standing standing = requireNonNull(standings.get(arm));
    if (standing.failure != null) {
      return;
    }
    progress.accept(stage + ": " + arm.name());
    // The last arm's garbage and shuffle files are not this one's to pay for.
    engine.spark().catalog().clearCache();
    System.gc();
    Path folder = Storage.child(workFolder, UUID.randomUUID().toString());
    RowCheck before = check;
    try {
      use.accept(standing, arm.run(folder));
    } catch (Exception failure) {
      standing.failure = failure;
    }
    // The reference's rows stay until the comparison ends.
    if (Objects.equals(before, check)) {
      engine.storage().delete(folder);
    }
  }

  private void checkRows(Standing standing, Trial trial) {
    standing.rows = trial.rowCount();
    standing.plan = trial.plan().get();
    if (check == null) {
      check = new RowCheck(trial.rows().get(), approximate);
      reference = standing.name;
    } else {
      standing.difference = check.differenceOf(trial.rows().get()).orElse(null);
    }
  }

  private static void record(Standing standing, Trial trial) {
    if (trial.rowCount() != standing.rows && standing.difference == null) {
      String note =
          "it gave "
              + Words.count(standing.rows, "row")
              + ", and in a later round "
              + Words.number(trial.rowCount())
              + ".";
      standing.difference = new Difference(0, 0, List.of(), List.of(), note);
    }
    standing.runs.add(trial.measurements());
    trial.advice().forEach(advice -> standing.advice.put(advice.finding(), advice));
  }
}
