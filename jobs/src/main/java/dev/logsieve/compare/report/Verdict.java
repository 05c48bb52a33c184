package dev.logsieve.compare.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.reader.error.Messages;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Answers "what should I run?": the group that cannot be told from the fastest, and what the others
 * cost.
 *
 * @param unit what one more measurement of each is called: "round" or "run"
 * @param tooQuick whether the runs are so short that fixed costs hide the differences
 */
public record Verdict(Ranking wall, Ranking cpu, String unit, boolean tooQuick) {
  /** A smaller difference is a tie, whatever more rounds might show. */
  private static final double WORTH_SETTLING = 1.05;

  private static final int WORTH_RUNNING = 100;

  public String text() {
    List<String> best = wall.best();
    if (wall.ratios().size() < 2) {
      return "There is nothing to compare " + String.join("", best) + " with.";
    }
    if (wall.ratios().values().stream().filter(ratio -> ratio.low() == null).count()
        == wall.ratios().size()) {
      return best.get(0)
          + " was quickest."
          + costs(wall, best.subList(0, 1), "as long")
          + " A single "
          + unit
          + " says nothing about noise; about 5 would.";
    }
    String byCpu =
        Set.copyOf(best).equals(Set.copyOf(cpu.best()))
            ? ""
            : " In CPU time, " + group(cpu, "cheapest", "as much");
    return group(wall, "fastest", "as long") + doubt() + byCpu;
  }

  private static String group(Ranking ranking, String praise, String measure) {
    List<String> best = ranking.best();
    return and(best)
        + (best.size() == 1
            ? " is " + praise + "."
            : best.size() == ranking.ratios().size() ? " tie." : " are " + praise + ", and tie.")
        + costs(ranking, best, measure);
  }

  private static String costs(Ranking ranking, List<String> named, String measure) {
    List<String> costs = new ArrayList<>();
    ranking
        .ratios()
        .forEach(
            (name, ratio) -> {
              if (!named.contains(name)) {
                String arm = ranking.eligible().contains(name) ? name : name + " (with other rows)";
                costs.add(
                    costs.isEmpty()
                        ? arm + " takes " + times(ratio) + " times " + measure
                        : arm + " " + times(ratio));
              }
            });
    int last = costs.size() - 1;
    if (last > 0) {
      costs.set(last, "and " + costs.get(last));
    }
    return costs.isEmpty() ? "" : " " + String.join(", ", costs) + ".";
  }

  /** The largest difference inside the best group, and what would show whether it is real. */
  private String doubt() {
    String slowest = wall.best().get(wall.best().size() - 1);
    Ranking.Ratio ratio = wall.ratio(slowest);
    if (ratio.value() < WORTH_SETTLING) {
      return "";
    }
    String hidden = " Noise may hide that " + slowest + " takes " + times(ratio) + " times as long";
    if (tooQuick) {
      return hidden + ": the input is too small to tell.";
    }
    int needed = ratio.low() == null ? 5 : ratio.roundsToSettle();
    return hidden
        + "; "
        + (needed > WORTH_RUNNING ? "over " + WORTH_RUNNING : "about " + needed)
        + " "
        + unit
        + "s would settle it.";
  }

  private static String times(Ranking.Ratio ratio) {
    return Messages.decimal(ratio.value(), Math.abs(ratio.value() - 1) < 0.15 ? 2 : 1);
  }

  private static String and(List<String> names) {
    int last = names.size() - 1;
    return last == 0
        ? names.get(0)
        : String.join(", ", names.subList(0, last)) + " and " + names.get(last);
  }

  /** "win" if it rules something out, for the report's colour. */
  public String tone() {
    return wall.best().size() < wall.ratios().size() ? "win" : "tie";
  }

  /** Sets winner, best and best_by_cpu. */
  public ObjectNode putIn(ObjectNode json) {
    json.put("winner", wall.winner().orElse(null)).set("best", Json.tree(wall.best()));
    return json.set("best_by_cpu", Json.tree(cpu.best()));
  }
}
