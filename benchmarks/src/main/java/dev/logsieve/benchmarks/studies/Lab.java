package dev.logsieve.benchmarks.studies;

import dev.logsieve.benchmarks.bench.Bench;
import dev.logsieve.compare.Arm;
import dev.logsieve.compare.ComparisonRunner;
import dev.logsieve.generate.Generate;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.execution.report.Versions;
import dev.logsieve.pipeline.output.write.OutputFormat;
import dev.logsieve.reader.error.Messages;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** What one study works with: Spark, data, and the machinery of compare. */
final class Lab {
  private static final long LEAST_BYTES = 1 << 20;

  private final Engine engine;
  private final Bench bench;
  private final long bytes;
  private final int rounds;
  private final org.apache.hadoop.fs.Path workFolder;
  private final Notebook notes = new Notebook();

  Lab(Engine engine, Bench bench, long bytes, int rounds, org.apache.hadoop.fs.Path workFolder) {
    this.engine = engine;
    this.bench = bench;
    this.bytes = bytes;
    this.rounds = rounds;
    this.workFolder = workFolder;
  }

  Notebook conduct(Study study) throws IOException {
    study.run(this);
    notes.fact("rounds", String.valueOf(rounds));
    notes.fact("cores", String.valueOf(engine.cores()));
    Versions.of(engine).forEach(notes::fact);
    return notes;
  }

  Engine engine() {
    return engine;
  }

  Bench bench() {
    return bench;
  }

  Notebook notes() {
    return notes;
  }

  /** A share of --size. A study whose arms are slow takes a small one. */
  long bytes(double share) {
    return Math.max(LEAST_BYTES, (long) (bytes * share));
  }

  /** What `logsieve generate` makes: logs/, and for a crawl list.tsv. */
  Path generated(String kind, double share) throws IOException {
    long mebibytes = bytes(share) >> 20;
    notes.fact("input", Messages.size(mebibytes << 20) + " of JSON from generate " + kind);
    return bench.data(kind, mebibytes % 1024 == 0 ? mebibytes / 1024 + "g" : mebibytes + "m");
  }

  /** The folder of a generated access log. */
  String accessLog(double share) throws IOException {
    return generated("access", share).resolve("logs").toString();
  }

  /**
   * Returns the access log as Parquet, for a study in which parsing JSON would drown the
   * difference.
   */
  String accessTable(double share) throws IOException {
    Path data = generated("access", share);
    notes.fact("stored as", "Parquet");
    return bench
        .kept(
            data.getFileName() + "-parquet",
            table ->
                Bench.inThisJvm(
                    "ingest",
                    "--input=" + data.resolve("logs"),
                    "--schema=" + Generate.ACCESS_SCHEMA,
                    "--output=" + table))
        .toString();
  }

  /** An arm that makes its rows in a fresh session, and writes them as Parquet. */
  Arm arm(String name, String description, Function<Engine, Dataset<Row>> rows) {
    return new StudyArm(name, description, engine, OutputFormat.PARQUET, rows);
  }

  /** Checks that the arms give the same rows, then times them. */
  void race(String heading, Arm... arms) throws IOException {
    ComparisonRunner comparison =
        new ComparisonRunner(engine, List.of(arms), column -> false, workFolder, step -> {});
    notes.add(comparison.run(heading, rounds));
  }
}
