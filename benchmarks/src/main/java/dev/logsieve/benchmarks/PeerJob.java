package dev.logsieve.benchmarks;

import dev.logsieve.benchmarks.bench.Bench;
import dev.logsieve.reader.error.Messages;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** One job, as logsieve and its peers are told it. */
interface PeerJob {
  /** Of --size, uncompressed. */
  double share();

  /** A folder with logs/, and any list or schema; {@code part} of the usual size. */
  Path data(Bench bench, double part) throws IOException;

  /** All but --input and --output. */
  List<String> logsieve(Path data) throws IOException;

  String duckDb(Path data, Path output) throws IOException;

  /** The job as people write it on Spark alone. */
  void stock(SparkSession spark, Path data, Path output) throws IOException;

  /** A query whose rows are equal for equal results, in whatever order and files they are. */
  String digest(Path output);

  /** By their names on the command line. */
  static Map<String, PeerJob> all() {
    Map<String, PeerJob> jobs = new LinkedHashMap<>();
    Stream.of(Workload.values()).forEach(job -> jobs.put(Messages.label(job), job));
    Stream.of(Shape.values()).forEach(job -> jobs.put(Messages.label(job), job));
    return jobs;
  }
}
