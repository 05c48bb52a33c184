package dev.logsieve.pipeline.execution;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.scan.Rows;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.spark.SparkInternals;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** The rows that a job's own scan would have given, read back from its {@link Spool}. */
record SpooledRows(Dataset<Row> dataFrame) implements Rows {
  private static final UTF8String ENDING = UTF8String.fromString(".logsieve-spool");

  /** By default Spark looks at each file in a task of its own. */
  private static final String LISTING_TASKS =
      "spark.sql.sources.parallelPartitionDiscovery.parallelism";

  /** A name for one attempt's file. */
  static String fileName(Split split) {
    return split.index() + "-" + UUID.randomUUID() + ENDING;
  }

  static SpooledRows of(Engine engine, Scan scan) {
    StructType schema = scan.schema();
    String[] files = scan.ledger().spoolFiles().stream().map(Path::toString).toArray(String[]::new);
    return new SpooledRows(
        files.length == 0
            ? engine.spark().createDataFrame(List.<Row>of(), schema)
            : engine.withSettings(
                Map.of(LISTING_TASKS, String.valueOf(engine.cores())),
                () -> engine.reader().schema(schema).parquet(files)));
  }

  /** The same, for a query: input_file_name() gives each row's log file, and not the spool's. */
  SpooledRows fromTheirFiles(Engine engine, Scan scan) {
    // By index, and as text since Kryo cannot write a record.
    String[] places = new String[scan.splitCount()];
    scan.tasks().stream()
        .flatMap(task -> task.splits().stream())
        .forEach(
            split ->
                places[split.index()] = split.start() + " " + split.bytes() + " " + split.uri());
    Broadcast<String[]> splits = engine.context().broadcast(places);
    UDF0<Boolean> announce =
        () -> {
          if (SparkInternals.inputFile().endsWith(ENDING)) {
            String name =
                StringUtils.substringAfterLast(SparkInternals.inputFile().toString(), "/");
            String[] place =
                splits.value()[Integer.parseInt(StringUtils.substringBefore(name, "-"))].split(
                    " ", 3);
            SparkInternals.setInputFile(
                place[2], Long.parseLong(place[0]), Long.parseLong(place[1]));
          }
          return true;
        };
    // Being non-deterministic keeps all of the query above it.
    return new SpooledRows(
        dataFrame.filter(
            functions.udf(announce, DataTypes.BooleanType).asNondeterministic().apply()));
  }

  @Override
  public StructType schema() {
    return dataFrame.schema();
  }

  @Override
  public JavaRDD<Row> rdd() {
    return dataFrame.javaRDD();
  }
}
