package dev.logsieve.compare;

import java.io.IOException;
import org.apache.hadoop.fs.Path;

/** One way to get a result, to be checked and timed against others. */
public interface Arm {
  String name();

  /** What it is, in a few words. */
  String description();

  /** A baseline's rows may differ without making the comparison unequal; it then cannot win. */
  default boolean isBaseline() {
    return false;
  }

  /**
   * What sets the arm apart, other than its plan. Two arms with equal variants and equal plans have
   * run the same code.
   */
  default Object variant() {
    return name();
  }

  /** Runs once, from nothing, keeping all its files in a new folder. */
  ArmRun run(Path folder) throws IOException;
}
