package dev.logsieve.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.logsieve.benchmarks.bench.BareRead;
import dev.logsieve.benchmarks.bench.Bench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.commons.collections4.IterableUtils;
import org.apache.commons.collections4.ListUtils;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Times whole processes in interleaved rounds, and checks that they all wrote the same rows. */
@CommandLine.Command(
    name = "peers",
    description = "logsieve beside stock Spark, DuckDB and a bare read; run beside its jobs apart.")
final class Peers implements Callable<Integer> {
  private static final String READ = "read";
  private static final String RUN = "run";
  private static final String TABLE = "table";
  private static final String EVERYDAY = "everyday-load";

  @Mixin private Bench bench = new Bench();

  @Option(names = "--runs", description = "Rounds. Default: 3.")
  private int runs = 3;

  @Option(
      names = "--jobs",
      split = ",",
      description = "Of ${COMPLETION-CANDIDATES}. Default: all.",
      completionCandidates = Names.class)
  private List<String> jobs = IterableUtils.toList(new Names());

  @Option(
      names = "--arms",
      split = ",",
      description =
          "Of the strategies, submit, spark-writer, stock, duckdb and read. Default: all. An arm"
              + " may also be the path of another version's launcher.")
  private List<String> arms =
      List.of(
          "dataframe", "sql", "rdd", "dataset", "submit", "spark-writer", "stock", "duckdb", READ);

  @Override
  public Integer call() throws Exception {
    for (String name : jobs) {
      if (name.equals(RUN)) {
        together().run(bench, runs, name, 1, Together.ARMS);
      } else if (name.equals(EVERYDAY)) {
        new EverydayLoad(bench).run(bench, runs, name, EverydayLoad.SHARE, EverydayLoad.ARMS);
      } else if (name.equals(TABLE)) {
        table().run(bench, runs, name, 1, TableLoad.ARMS);
      } else {
        PeerJob job = requireNonNull(PeerJob.all().get(name), "there is no job " + name);
        List<String> able = armsFor(job);
        if (!able.isEmpty()) {
          alone(name, job).run(bench, runs, name, job.share(), able);
        }
      }
    }
    return 0;
  }

  /** Stock Spark reads zstd only with Hadoop's native library, which its jars do not include. */
  private List<String> armsFor(PeerJob job) {
    return job == Shape.ZSTD_QUERY ? ListUtils.removeAll(arms, List.of("stock")) : arms;
  }

  private Race together() {
    return new Race() {
      @Override
      public List<List<String>> processes(String arm, double part, Path output) throws IOException {
        return Together.command(bench, arm, part, output);
      }

      @Override
      public List<Object> digest(String arm, Path output) throws SQLException {
        return arm.equals("ingest") ? List.of() : Together.digest(output);
      }
    };
  }

  private Race table() {
    return new Race() {
      @Override
      public List<List<String>> processes(String arm, double part, Path output) throws IOException {
        return List.of(TableLoad.command(arm, Workload.INGEST.data(bench, part), output));
      }

      @Override
      public List<Object> digest(String arm, Path output) throws SQLException {
        return DuckDb.cells(Workload.INGEST.digest(TableLoad.files(arm, output)));
      }
    };
  }

  private Race alone(String name, PeerJob job) {
    return new Race() {
      @Override
      public List<List<String>> processes(String arm, double part, Path output) throws IOException {
        return List.of(command(name, job, arm, job.data(bench, part), output));
      }

      @Override
      public List<Object> digest(String arm, Path output) throws SQLException {
        return arm.equals(READ) ? List.of() : DuckDb.cells(job.digest(output));
      }
    };
  }

  private static List<String> command(String name, PeerJob job, String arm, Path data, Path output)
      throws IOException {
    List<String> arguments =
        ListUtils.union(
            job.logsieve(data), List.of("--input=" + data.resolve("logs"), "--output=" + output));
    return switch (arm) {
      case "stock" -> Bench.java(StockSpark.class, name, data, output);
      case "duckdb" -> Bench.java(DuckDb.class, job.duckDb(data, Files.createDirectories(output)));
      case READ -> Bench.java(BareRead.class, data.resolve("logs"));
      // Any Parquet option hands the files to Spark's writer. This one has its default value.
      case "spark-writer" ->
          Bench.logsieve(arguments, "--set=spark.hadoop.parquet.page.size=1048576");
      case "submit" ->
          Bench.submit(
              ListUtils.union(List.of(Bench.ROOT + "/jobs/target/logsieve.jar"), arguments));
      default ->
          arm.startsWith("/")
              ? ListUtils.union(List.of(arm), arguments)
              : Bench.logsieve(arguments, "--strategy=" + arm);
    };
  }

  /** The names of the jobs. */
  static final class Names implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Stream.concat(PeerJob.all().keySet().stream(), Stream.of(RUN, TABLE, EVERYDAY))
          .iterator();
    }
  }
}
