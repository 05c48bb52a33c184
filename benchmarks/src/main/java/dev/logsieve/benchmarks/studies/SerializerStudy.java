package dev.logsieve.benchmarks.studies;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.reader.error.Messages;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.HashPartitioner;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.serializer.JavaSerializer;
import org.apache.spark.serializer.KryoSerializer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.storage.BlockStatus;
import org.apache.spark.storage.RDDBlockId;
import org.apache.spark.storage.StorageLevel;

/** A running application cannot change its serializer, so each run is a process of its own. */
public final class SerializerStudy implements Study {
  @Override
  public String name() {
    return "serializer";
  }

  @Override
  public String claim() {
    return "Kryo beats Java serialization, and a cached DataFrame is smaller than an RDD.";
  }

  @Override
  public void run(Lab lab) throws IOException {
    String table = lab.accessTable(0.1);
    lab.race(
        "Shuffling objects in an RDD",
        new OwnApplication("java", JavaSerializer.class, SerializerStudy.class, table, lab),
        new OwnApplication("kryo", KryoSerializer.class, SerializerStudy.class, table, lab));
    weighCaches(lab, table);
  }

  /** The application. */
  public static void main(String[] arguments) throws IOException {
    OwnApplication.serve(arguments, List.of(Visit.class), SerializerStudy::shuffle);
  }

  private static Dataset<Row> shuffle(Engine engine, String table) {
    JavaPairRDD<String, Visit> moved =
        Visit.read(engine, table)
            .javaRDD()
            .keyBy(Visit::getHost)
            .partitionBy(new HashPartitioner(4 * engine.cores()));
    return Rdds.sum(
        engine, moved.values().map(visit -> visit.getBytes() + visit.getUrl().length()));
  }

  private static void weighCaches(Lab lab, String table) {
    Engine engine = lab.engine();
    Dataset<Visit> visits = Visit.read(engine, table);
    long records = visits.count();
    Map<String, Long> bytes = new LinkedHashMap<>();
    bytes.put("RDD of objects", weigh(engine, visits, StorageLevel.MEMORY_AND_DISK()));
    bytes.put("RDD, serialized by Kryo", weigh(engine, visits, StorageLevel.MEMORY_AND_DISK_SER()));
    bytes.put("DataFrame", weigh(engine, visits.toDF()));
    bytes.put("Dataset of beans", weigh(engine, visits));

    List<List<String>> rows = new ArrayList<>(List.of(List.of("cached as", "bytes a record")));
    bytes.forEach((name, total) -> rows.add(List.of(name, Messages.number(total / records))));
    lab.notes()
        .add(
            new Notebook.Finding(
                "Caching the same four fields",
                "A cached record takes "
                    + rows.get(1).get(1)
                    + " bytes in an RDD, and "
                    + rows.get(3).get(1)
                    + " in a DataFrame.",
                rows));
  }

  private static long weigh(Engine engine, Dataset<Visit> visits, StorageLevel level) {
    JavaRDD<Visit> cached = visits.javaRDD().persist(level);
    cached.count();
    long bytes = cachedBytes(engine);
    cached.unpersist(true);
    return bytes;
  }

  private static long weigh(Engine engine, Dataset<?> table) {
    table.cache().count();
    long bytes = cachedBytes(engine);
    table.unpersist(true);
    return bytes;
  }

  /** Asks the block manager, since Spark's public storage figures lag behind it. */
  private static long cachedBytes(Engine engine) {
    long bytes = 0;
    for (JavaRDD<?> cached : engine.context().getPersistentRDDs().values()) {
      for (int partition = 0; partition < cached.getNumPartitions(); partition++) {
        BlockStatus block =
            SparkEnv.get().blockManager().getStatus(new RDDBlockId(cached.id(), partition)).get();
        bytes += block.memSize() + block.diskSize();
      }
    }
    return bytes;
  }
}
