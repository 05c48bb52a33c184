package dev.logsieve.pipeline.engine;

import static java.util.stream.Collectors.joining;

import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.settings.SparkSettings;
import dev.logsieve.pipeline.spark.HiddenRows;
import dev.logsieve.pipeline.spark.Preloading;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.scan.ScanTable;
import dev.logsieve.reader.spark.PushdownRule;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;

/** The Spark application in this JVM, from its start to its stop. */
final class Application implements AutoCloseable {
  private static final String EXTENSIONS = "spark.sql.extensions";

  private final SparkSession spark;
  private final RunningTasks tasks = new RunningTasks();
  private final Runnable stop;
  private final Abort.Registration onAbort;

  private Application(SparkSession spark, Runnable stop, Abort abort) {
    this.spark = spark;
    this.stop = stop;
    spark.sparkContext().addSparkListener(tasks);
    this.onAbort = abort.first(failure -> abort());
  }

  /** Joins the application that this JVM already has, if any. Closing then leaves it running. */
  static Application startOrJoin(
      Map<String, String> settings, List<Class<?>> shuffledClasses, Abort abort) {
    if (SparkSession.getDefaultSession().isDefined()) {
      return new Application(SparkSession.getDefaultSession().get(), () -> {}, abort);
    }
    YarnDriver.sparkStarts();
    // Spark copies every system property to its event log and UI, and this one has each --set
    // value.
    System.clearProperty("sun.java.command");
    SparkConf conf = conf(settings, shuffledClasses);
    Preloading.start();
    if (!conf.get("spark.master").startsWith("local")) {
      SparkSession spark = start(conf);
      return new Application(spark, spark::stop, abort);
    }
    // The executor is this JVM, which Spark would end at once when a task runs out of memory.
    conf.setIfMissing("spark.executor.killOnFatalError.depth", "0");
    ScratchFolders scratch = scratch(conf.get("spark.local.dir", FileUtils.getTempDirectoryPath()));
    SparkSession spark;
    Abort.Registration starting = abort.then(failure -> scratch.close());
    try (starting) {
      spark = start(conf.set("spark.local.dir", scratch.paths()));
    } catch (Throwable failure) {
      scratch.close();
      throw failure;
    }
    return new Application(
        spark,
        () -> {
          try (scratch) {
            spark.stop();
          }
        },
        abort);
  }

  private static SparkSession start(SparkConf conf) {
    return SparkSession.builder()
        .config(conf)
        .withExtensions(HiddenRows::install)
        .withExtensions(extensions -> PushdownRule.install(extensions, ScanTable.class))
        .getOrCreate();
  }

  private static SparkConf conf(Map<String, String> settings, List<Class<?>> shuffledClasses) {
    SparkConf conf = new SparkConf();
    boolean submitted = conf.contains("spark.master");
    settings.forEach(conf::set);
    if (!submitted && conf.get("spark.master", "local").startsWith("local")) {
      SparkSettings.EMBEDDED.forEach(conf::setIfMissing);
    }
    SparkSettings.PRESET.forEach(conf::setIfMissing);
    String own = conf.get(Engine.OWN_EXTENSION, "");
    String extensions = conf.get(EXTENSIONS, "");
    if (!extensions.contains(own)) {
      conf.set(EXTENSIONS, extensions.isBlank() ? own : extensions + "," + own);
    }
    conf.setIfMissing(
        "spark.kryo.classesToRegister",
        shuffledClasses.stream().map(Class::getName).collect(joining(",")));
    // Spark's own catalog stays empty. The default would make a folder where the user stands.
    return conf.setIfMissing(
        "spark.sql.warehouse.dir", FileUtils.getTempDirectory().toURI().toString());
  }

  private static ScratchFolders scratch(String parents) {
    try {
      return new ScratchFolders(parents);
    } catch (IOException failure) {
      throw UserException.usage(
          "Cannot make a folder for Spark's shuffle files: " + Messages.reason(failure),
          "Name another with --set spark.local.dir=DIR.");
    }
  }

  SparkSession spark() {
    return spark;
  }

  void awaitTasks() {
    if (!spark.sparkContext().isStopped()) {
      tasks.await();
    }
  }

  private void abort() {
    if (!spark.sparkContext().isStopped()) {
      spark.sparkContext().cancelAllJobs();
    }
    awaitTasks();
    stop.run();
  }

  @Override
  public void close() {
    try (onAbort) {
      spark.sparkContext().removeSparkListener(tasks);
      stop.run();
    }
  }
}
