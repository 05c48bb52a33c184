package dev.logsieve.benchmarks.studies;

import java.io.IOException;

/** A claim about Spark, and the experiment that tests it. */
interface Study {
  /** What is typed to choose it, and the folder of its report. */
  String name();

  String claim();

  void run(Lab lab) throws IOException;
}
