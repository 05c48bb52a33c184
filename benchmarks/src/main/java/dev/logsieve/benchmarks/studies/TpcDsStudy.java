package dev.logsieve.benchmarks.studies;

import dev.logsieve.compare.Arm;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.reader.error.Messages;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.JavaConverters;

/** The queries of {@link TpcDsQuery} in five APIs, with what each lets Parquet skip. */
final class TpcDsStudy implements Study {
  private enum Api {
    SQL,
    DATAFRAME,
    DATASET_COLUMNS,
    DATASET_LAMBDAS,
    RDD
  }

  @Override
  public String name() {
    return "tpc-ds";
  }

  @Override
  public String claim() {
    return "DataFrames are 3 to 5 times as fast as RDDs, and SQL is as fast as DataFrames.";
  }

  @Override
  public void run(Lab lab) throws IOException {
    double scale = Math.max(1, (lab.bytes(0.5) * 100) >> 30) / 100.0;
    TpcDsTables tables = TpcDsTables.at(lab, scale);
    lab.notes()
        .fact(
            "input",
            "TPC-DS at scale "
                + scale
                + " as Parquet: "
                + Messages.count(tables.sales(lab.engine()).count(), "sale"));
    List<List<String>> plans =
        new ArrayList<>(
            List.of(
                List.of(
                    "query",
                    "API",
                    "same plan as SQL",
                    "sales columns read",
                    "filters pushed down")));
    for (TpcDsQuery query : TpcDsQuery.values()) {
      lab.race(
          "The " + Messages.label(query),
          Stream.of(Api.values())
              .map(
                  api ->
                      lab.arm(
                          Messages.label(api),
                          "the " + Messages.label(query),
                          engine -> rows(engine, tables, query, api)))
              .toArray(Arm[]::new));
      SparkPlan sql = plan(lab, tables, query, Api.SQL);
      for (Api api : EnumSet.range(Api.SQL, Api.DATASET_LAMBDAS)) {
        SparkPlan plan = plan(lab, tables, query, api);
        FileSourceScanExec scan =
            (FileSourceScanExec) JavaConverters.seqAsJavaList(plan.collectLeaves()).get(0);
        plans.add(
            List.of(
                Messages.label(query),
                Messages.label(api),
                plan.sameResult(sql) ? "yes" : "no",
                scan.requiredSchema().size() + " of " + scan.relation().schema().size(),
                scan.metadata().apply("PushedFilters")));
      }
    }
    long same =
        plans.stream()
            .filter(row -> row.get(1).matches("dataframe|.*columns") && row.get(2).equals("yes"))
            .count();
    lab.notes()
        .add(
            new Notebook.Finding(
                "Physical plans",
                same + " of the 6 queries in column expressions have the plan of their SQL.",
                plans));
  }

  private static SparkPlan plan(Lab lab, TpcDsTables tables, TpcDsQuery query, Api api) {
    return rows(lab.engine(), tables, query, api).queryExecution().sparkPlan();
  }

  private static Dataset<Row> rows(Engine engine, TpcDsTables tables, TpcDsQuery query, Api api) {
    Dataset<Row> sales = Sale.columns(tables.sales(engine));
    Dataset<Sale> typed = sales.as(Encoders.bean(Sale.class));
    Dataset<Row> items = tables.items(engine);
    Dataset<Row> dates = tables.dates(engine);
    Map.of("sales", sales, "items", items, "dates", dates)
        .forEach((name, table) -> table.createOrReplaceTempView(name));
    Dataset<?> revenue =
        switch (api) {
          case SQL -> engine.spark().sql(query.sql);
          case DATAFRAME -> query.columns(sales, items, dates);
          case DATASET_COLUMNS -> query.columns(typed, items, dates);
          case DATASET_LAMBDAS -> query.lambdas(typed, items, dates);
          case RDD ->
              Rdds.table(
                  engine,
                  query
                      .rdd(typed.javaRDD(), items, dates)
                      .map(pair -> RowFactory.create(pair._1(), pair._2())),
                  "key BIGINT, revenue DECIMAL(17,2)");
        };
    return revenue
        .toDF("key", "revenue")
        .selectExpr("bigint(key)", "CAST(revenue AS DECIMAL(17,2))");
  }
}
