package dev.logsieve.compare;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.engine.JobDescription;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * Runs arms against each other: a warm-up whose results are checked equal, then timed rounds in
 * rotating order, so that no arm always follows the same one.
 */
public final class ComparisonRunner {
  private final Engine engine;
  private final Path workFolder;
  private final Predicate<StructField> approximate;
  private final Map<Arm, ArmResult> results = new LinkedHashMap<>();
  private final Consumer<String> progress;
  private @Nullable RowCheck check;
  private String reference = "";

  /**
   * Sets a comparison up.
   *
   * @param approximate says which columns may differ by rounding
   * @param progress is told of each run before it starts
   */
  public ComparisonRunner(
      Engine engine,
      List<Arm> arms,
      Predicate<StructField> approximate,
      Path workFolder,
      Consumer<String> progress) {
    this.engine = engine;
    this.workFolder = workFolder;
    this.approximate = approximate;
    this.progress = progress;
    arms.forEach(arm -> results.put(arm, new ArmResult(arm)));
  }

  /** If no arm of logsieve's own can run, this throws what stopped the first. */
  public ComparisonResult run(String title, int rounds) throws IOException {
    List<Arm> arms = new ArrayList<>(results.keySet());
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
        attempt(arm, "round " + round + " of " + rounds, ComparisonRunner::record);
      }
    }
    return ComparisonResult.of(title, List.copyOf(results.values()), reference);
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
          results.values().stream()
              .map(result -> result.failure)
              .filter(Objects::nonNull)
              .findFirst()
              .orElseThrow());
    }
  }

  private void attempt(Arm arm, String stage, BiConsumer<ArmResult, ArmRun> use)
      throws IOException {
    ArmResult result = requireNonNull(results.get(arm));
    if (result.failure != null) {
      return;
    }
    progress.accept(stage + ": " + arm.name());
    // The last arm's garbage and shuffle files are not this one's to pay for.
    engine.spark().catalog().clearCache();
    System.gc();
    Path folder = Storage.child(workFolder, UUID.randomUUID().toString());
    RowCheck before = check;
    JobDescription description = engine.describe(stage + ", " + arm.name());
    try (description) {
      use.accept(result, arm.run(folder));
    } catch (Exception failure) {
      result.failure = failure;
    }
    // The reference's rows stay until the comparison ends.
    if (Objects.equals(before, check)) {
      engine.storage().delete(folder);
    }
  }

  private void checkRows(ArmResult result, ArmRun run) {
    result.rows = run.rowCount();
    result.plan = run.plan().get();
    result.scanWork = run.scanWork();
    if (check == null) {
      check = new RowCheck(run.rows().get(), approximate);
      reference = result.name;
    } else {
      result.difference = check.differenceOf(run.rows().get()).orElse(null);
    }
  }

  private static void record(ArmResult result, ArmRun run) {
    if (run.rowCount() != result.rows && result.difference == null) {
      String note =
          "it gave "
              + Messages.count(result.rows, "row")
              + ", and in a later round "
              + Messages.number(run.rowCount())
              + ".";
      result.difference = new Difference(0, 0, List.of(), List.of(), note);
    }
    result.runs.add(run.measurements());
    run.advice().forEach(advice -> result.advice.put(advice.finding(), advice));
  }
}
