package dev.logsieve.benchmarks.studies;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.logsieve.cli.Commands;
import dev.logsieve.compare.Arm;
import dev.logsieve.compare.JobArm;
import dev.logsieve.intersect.IntersectJob;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.output.write.OutputFormat;
import dev.logsieve.pipeline.plan.ListedRequest;
import dev.logsieve.pipeline.plan.Request;
import dev.logsieve.pipeline.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/** The intersection as people first write it, beside logsieve. */
final class IntersectionStudy implements Study {
  private static final ObjectMapper PARSER = new ObjectMapper();

  @Override
  public String name() {
    return "intersection";
  }

  @Override
  public String claim() {
    return "On big JSON, RDDs are vastly faster than DataFrames.";
  }

  @Override
  public void run(Lab lab) throws IOException {
    Path data = lab.generated("crawl", 1);
    String logs = data.resolve("logs").toString();
    String list = data.resolve("list.tsv").toString();
    lab.race(
        "The URLs that JSON shares with a list",
        logsieve(lab.engine(), "logsieve", "on", logs, list),
        logsieve(lab.engine(), "logsieve-no-filter", "off", logs, list),
        stock(
            lab,
            "read-json",
            "spark.read.json with inference, and a join",
            engine -> inferred(engine, logs, list)),
        stock(
            lab,
            "rdd",
            "textFile, Jackson and RDD.intersection",
            engine -> column(engine, crawled(engine, logs).intersection(listed(engine, list)))),
        stock(
            lab,
            "text-to-sql",
            "textFile and Jackson, then a DataFrame and a SQL join",
            engine -> inSql(engine, logs, list)));
    lab.notes().add(Slips.show(lab.engine()));
  }

  private static Arm logsieve(Engine engine, String name, String filter, String logs, String list)
      throws IOException {
    Settings settings =
        Commands.settings(
            null,
            List.of("intersect.filter=" + filter),
            Map.of("input.path", List.of(logs), "intersect.list.path", List.of(list)));

    return new JobArm(
        name,
        "intersect.filter = " + filter,
        engine,
        ListedRequest.of(engine.storage(), Request.of(settings, IntersectJob.TYPE)),
        name,
        Map.of());
  }

  private static Arm stock(
      Lab lab, String name, String description, Function<Engine, Dataset<Row>> urls) {
    return new StudyArm(
        name, description, lab.engine(), OutputFormat.TEXT, urls.andThen(rows -> rows.toDF("key")));
  }

  private static Dataset<Row> inferred(Engine engine, String logs, String list) {
    Dataset<Row> listed = engine.spark().read().option("sep", "\t").csv(list).toDF("name", "url");
    return engine.spark().read().json(logs).join(listed, "url").select("url").distinct();
  }

  private static Dataset<Row> inSql(Engine engine, String logs, String list) {
    column(engine, crawled(engine, logs)).createOrReplaceTempView("crawled");
    column(engine, listed(engine, list)).createOrReplaceTempView("listed");
    return engine.spark().sql("SELECT DISTINCT url FROM crawled JOIN listed USING (url)");
  }

  private static JavaRDD<String> crawled(Engine engine, String logs) {
    return Rdds.lines(engine, logs).map(line -> PARSER.readTree(line).path("url").asText());
  }

  private static JavaRDD<String> listed(Engine engine, String list) {
    return Rdds.lines(engine, list).map(row -> StringUtils.substringAfter(row, "\t"));
  }

  private static Dataset<Row> column(Engine engine, JavaRDD<String> urls) {
    return Rdds.table(engine, urls.map(url -> RowFactory.create(url)), "url STRING");
  }
}
