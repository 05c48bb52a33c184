package dev.logsieve.pipeline.engine;

import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.settings.SparkSettings;
import dev.logsieve.pipeline.spark.SparkRegistry;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.files.TaskPlanner;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.io.function.IOSupplier;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;

/** A Spark session with logsieve's settings, and what its tasks need to reach the files. */
public final class Engine implements AutoCloseable {
  public static final String SHUFFLE_PARTITIONS = "spark.sql.shuffle.partitions";

  /**
   * Among the settings of {@link #start}, the class of an extension that is added to those of the
   * user.
   */
  public static final String OWN_EXTENSION = "spark.logsieve.extension";

  private static final long INPUT_BYTES_PER_REDUCER = 512L << 20;
  private static final long RESERVED_HEAP = 300L << 20;
  public static final int MOST_REDUCERS = 10_000;

  private final SparkSession spark;
  private final JavaSparkContext context;
  private final Broadcast<SerializableConfiguration> hadoop;
  private final Map<String, String> chosen;
  private final Application application;
  private final Runnable stop;

  private Engine(
      Application application,
      Map<String, String> settings,
      Broadcast<SerializableConfiguration> hadoop,
      Runnable stop) {
    this.spark = application.spark().newSession();
    this.context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    this.hadoop = hadoop;
    this.application = application;
    this.stop = stop;
    this.chosen = Map.copyOf(settings);
    settings.forEach(
        (key, value) -> {
          if (SparkRegistry.isModifiable(key) || key.startsWith("spark.sql.catalog.")) {
            spark.conf().set(key, value);
          }
        });
    SparkSettings.FIXED.forEach((key, value) -> spark.conf().set(key, value));
    SparkSession.setActiveSession(spark);
  }

  /**
   * Starts Spark, or joins the application that runs in this JVM. What spark-submit set wins over
   * {@code settings}.
   */
  public static Engine start(
      Map<String, String> settings, List<Class<?>> shuffledClasses, Abort abort) {
    Map<String, String> own = new TreeMap<>(settings);
    own.keySet().removeIf(new SparkConf()::contains);
    Application application = Application.startOrJoin(own, shuffledClasses, abort);
    JavaSparkContext context =
        JavaSparkContext.fromSparkContext(application.spark().sparkContext());
    return new Engine(
        application,
        own,
        context.broadcast(new SerializableConfiguration(context.hadoopConfiguration())),
        application::close);
  }

  /** A fresh session in the same application, in which {@code overrides} win over all else. */
  public Engine session(Map<String, String> overrides) {
    Map<String, String> settings = new TreeMap<>(chosen);
    settings.putAll(overrides);
    return new Engine(application, settings, hadoop, () -> {});
  }

  /**
   * A fresh session with Spark's own defaults, in place of the SQL settings that logsieve presets.
   */
  public Engine untunedSession() {
    Engine session = session(Map.of());
    SparkSettings.PRESET.forEach(
        (key, value) -> {
          if (SparkRegistry.isModifiable(key)
              && !chosen.containsKey(key)
              && value.equals(session.spark.conf().get(key))) {
            session.spark.conf().unset(key);
          }
        });
    return session;
  }

  /** Runs work under SQL settings, except those to which the user gave a value. */
  public <T> T withSettings(Map<String, String> settings, IOSupplier<T> work) throws IOException {
    Map<String, Optional<String>> before = new HashMap<>();
    settings.forEach(
        (key, value) -> {
          if (!isChosen(key)) {
            before.put(key, Optional.ofNullable(spark.conf().get(key, null)));
            spark.conf().set(key, value);
          }
        });
    try {
      return work.get();
    } finally {
      before.forEach(
          (key, value) ->
              value.ifPresentOrElse(
                  old -> spark.conf().set(key, old), () -> spark.conf().unset(key)));
    }
  }

  /**
   * Runs work with this session as the active one. Spark's UI shows its jobs and stages under the
   * name, after that of any outer work.
   */
  public <T> T describing(String name, IOSupplier<T> work) throws IOException {
    SparkSession.setActiveSession(spark);
    JobDescription description = describe(name);
    try (description) {
      return work.get();
    }
  }

  /** Names all the Spark jobs that this thread runs until it closes the result. */
  public JobDescription describe(String name) {
    return new JobDescription(context, name);
  }

  /** Whether the user gave this setting a value. */
  public boolean isChosen(String key) {
    return chosen.containsKey(key) || context.getConf().contains(key);
  }

  /** Fits the number of reducers to the input, unless the user chose it. */
  public void sizeShuffles(long inputBytes) {
    if (!isChosen(SHUFFLE_PARTITIONS)) {
      long reducers = Math.max(cores(), inputBytes / INPUT_BYTES_PER_REDUCER);
      spark.conf().set(SHUFFLE_PARTITIONS, Math.min(MOST_REDUCERS, reducers));
    }
  }

  /**
   * For SQL whose input is not known beforehand. On one machine, Spark's 200 reducers would cost a
   * small query most of its time.
   */
  public void sizeShufflesForAnyInput() {
    if (context.isLocal()) {
      sizeShuffles(4L * cores() * INPUT_BYTES_PER_REDUCER);
    }
  }

  public int reducers() {
    return Integer.parseInt(spark.conf().get(SHUFFLE_PARTITIONS));
  }

  public int cores() {
    return context.defaultParallelism();
  }

  public long taskBytes(FileListing input) {
    return TaskPlanner.usualSplitSize(context.isLocal(), input.weight(), cores());
  }

  /** The smaller of the driver's heap and an executor's. */
  public long smallestHeap() {
    return Math.min(Runtime.getRuntime().maxMemory(), executorHeap());
  }

  /** A task's share of what Spark does not reserve for itself. */
  public long heapPerTask() {
    int slots = context.isLocal() ? cores() : context.getConf().getInt("spark.executor.cores", 1);
    return (executorHeap() - RESERVED_HEAP) / slots;
  }

  private long executorHeap() {
    return context.isLocal()
        ? Runtime.getRuntime().maxMemory()
        : context.getConf().getSizeAsMb("spark.executor.memory", "1g") << 20;
  }

  /** Spark's own reader, for paths that are meant literally and may have any character. */
  public DataFrameReader reader() {
    return spark.read().options(Storage.LOCAL_FILES).option("__globPaths__", false);
  }

  public SparkSession spark() {
    return spark;
  }

  public JavaSparkContext context() {
    return context;
  }

  public Broadcast<SerializableConfiguration> hadoop() {
    return hadoop;
  }

  public Storage storage() {
    return new Storage(context.hadoopConfiguration());
  }

  /** Waits for stray tasks, which would make a work folder anew after it is deleted. */
  public void awaitTasks() {
    application.awaitTasks();
  }

  /** Stops Spark if this engine started it. */
  @Override
  public void close() {
    SparkSession.clearActiveSession();
    stop.run();
  }
}
