package dev.logsieve.benchmarks.studies;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.error.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.serializer.JavaSerializer;
import org.apache.spark.serializer.KryoSerializer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.storage.RDDInfo;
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
    Map<String, Runnable> caches = new LinkedHashMap<>();
    caches.put("RDD of objects", () -> visits.javaRDD().map(visit -> visit).cache().count());
    caches.put(
        "RDD, serialized by Kryo",
        () -> visits.javaRDD().map(visit -> visit).persist(StorageLevel.MEMORY_ONLY_SER()).count());
    caches.put("DataFrame", () -> visits.toDF().cache().count());
    caches.put("Dataset of beans", () -> visits.cache().count());

    List<List<String>> rows = new ArrayList<>(List.of(List.of("cached as", "bytes a record")));
    caches.forEach(
        (name, cache) -> {
          cache.run();
          long bytes = 0;
          for (RDDInfo cached : engine.context().sc().getRDDStorageInfo()) {
            bytes += cached.memSize() + cached.diskSize();
          }
          rows.add(List.of(name, Words.number(bytes / records)));
          engine.spark().catalog().clearCache();
          engine.context().getPersistentRDDs().values().forEach(rdd -> rdd.unpersist(true));
        });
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
}
