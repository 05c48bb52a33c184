package dev.logsieve.benchmarks.studies;

import dev.logsieve.benchmarks.bench.Bench;
import dev.logsieve.compare.report.ReportFolder;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.error.ExitStatus;
import dev.logsieve.pipeline.error.Failure;
import dev.logsieve.pipeline.execution.Commit;
import dev.logsieve.pipeline.output.folder.FolderStaging;
import dev.logsieve.pipeline.output.record.RerunRule;
import dev.logsieve.reader.error.Values;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs studies, and publishes their reports with an index. */
@CommandLine.Command(
    name = "studies",
    description = "Common advice on Spark's speed, put to the test.")
public final class Studies implements Callable<Integer> {
  static final List<Study> ALL =
      List.of(
          new MapStudy(),
          new ParserStudy(),
          new ConnectionStudy(),
          new IteratorStudy(),
          new WordCountStudy(),
          new SerializerStudy(),
          new BuiltInStudy(),
          new RoundTripStudy(),
          new CodegenStudy(),
          new AdaptiveStudy(),
          new TpcDsStudy(),
          new IntersectionStudy(),
          new ParsingStudy());

  /** The RDD API reads local files in blocks of 32 MiB. This is the size of HDFS's. */
  private static final Map<String, String> SPARK =
      Map.of("spark.hadoop.fs.local.block.size", String.valueOf(128 << 20));

  @Mixin private Bench bench = new Bench();

  @Parameters(
      paramLabel = "NAME",
      completionCandidates = Names.class,
      description = "Of ${COMPLETION-CANDIDATES}; or their numbers. Default: all.")
  private List<String> names = List.of();

  @Option(names = "--runs", description = "Timed rounds. Default: 5.")
  private String runs = "5";

  @Option(
      names = "--report",
      required = true,
      paramLabel = "DIR",
      description = "Gets a folder for each study, and index.html.")
  private Path report = Path.of("");

  @Override
  public Integer call() throws IOException {
    List<Study> chosen;
    int rounds;
    long bytes;
    try {
      chosen = names.isEmpty() ? ALL : names.stream().map(Studies::named).distinct().toList();
      rounds = Values.whole(runs, 1, 1000);
      bytes = Values.size(bench.size(), 1 << 20, 1L << 50);
      Index.checkReplaceable(report);
    } catch (IllegalArgumentException wrong) {
      System.err.println("studies: " + wrong.getMessage());
      return ExitStatus.USAGE.code();
    }
    Map<String, String> problems = new LinkedHashMap<>();
    try (Engine engine = Engine.start(SPARK, List.of(Visit.class), new Abort())) {
      engine.context().setLogLevel("OFF");
      for (Study study : chosen) {
        System.out.println("\n" + study.name() + ": " + study.claim());
        try {
          run(study, engine, bytes, rounds);
        } catch (Exception failure) {
          problems.put(study.name(), Failure.of(failure).message());
          System.err.println(study.name() + " did not complete: " + problems.get(study.name()));
        }
      }
    }
    System.out.println("\nIndex: " + Index.write(report, problems));
    return problems.isEmpty() ? 0 : 1;
  }

  private void run(Study study, Engine engine, long bytes, int rounds) throws IOException {
    FolderStaging folder =
        ReportFolder.at(
            engine.storage(),
            report.toAbsolutePath().resolve(study.name()).toString(),
            RerunRule.Replace.RERUN);
    try (Commit commit = new Commit(new Abort())) {
      commit.open(folder);
      Notebook notes = new Lab(engine, bench, bytes, rounds, folder.workFolder()).conduct(study);
      ReportFolder.publish(folder, commit, notes.report(study), System.out);
      if (!notes.allAgree()) {
        throw new IllegalStateException("an arm failed or gave other rows; see its report");
      }
    }
  }

  private static Study named(String name) {
    return ALL.stream()
        .filter(
            study ->
                name.equals(study.name()) || name.equals(String.valueOf(ALL.indexOf(study) + 1)))
        .findFirst()
        .orElseThrow(() -> Values.wrong(name, "one of " + String.join(", ", new Names())));
  }

  /** For the help text. */
  static final class Names implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return ALL.stream().map(Study::name).iterator();
    }
  }
}
