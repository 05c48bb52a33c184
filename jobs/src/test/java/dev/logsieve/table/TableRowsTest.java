package dev.logsieve.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.EveryStrategy;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

/** Iceberg's own reader finds in a table what a folder would hold. */
class TableRowsTest extends EveryStrategy {
  private static final String SCHEMA =
      "id INT, big BIGINT, `a b.c` STRING, single FLOAT, wide DOUBLE, flag BOOLEAN, day DATE, time"
          + " TIMESTAMP, small DECIMAL(5,2), large DECIMAL(18,3), huge DECIMAL(38,10), geo"
          + " STRUCT<city: STRING, at: STRUCT<lat: DOUBLE>>, tags ARRAY<STRING>, spans"
          + " ARRAY<STRUCT<ms: INT, marks: ARRAY<DATE>>>, counts MAP<STRING, ARRAY<DECIMAL(20,1)>>";

  @Test
  void everyJobOfARunAndEveryType() throws IOException {
    Lake lake = Lake.of(ENGINE, "hadoop", folder);
    writeJson(
        "in",
        "{'id':1,'big':9007199254740993,'a"
            + " b.c':'数','single':0.1,'wide':-Infinity,'flag':true,'day':'1500-01-01','time':'1969-12-31T23:59:59.999999Z',"
            + "'small':-1.25,'large':123456789012345.678,'huge':-1234567890123456789012345678.0123456789,'geo':{'city':'Oslo','at':{'lat':59.9}},"
            + "'tags':['x',null],'spans':[{'ms':3,'marks':['2026-12-31']},null,{}],'counts':{'k':[1.5,null],'none':null},'url':'"
            + url(1)
            + "'}",
        "{'id':2,'flag':false,'time':'2026-12-31T10:00:00Z','geo':{},'tags':[],'counts':{},'url':'"
            + url(2)
            + "'}",
        "{}",
        "oops");
    write("list", listOf(2));
    Map<String, String> jobs =
        Map.of(
            "ingest",
            "ingest",
            "aggregate",
            "aggregate",
            "intersect",
            "intersect",
            "queries.odd",
            "odd");
    for (String key : List.of("output", "table")) {
      List<String> arguments =
          new ArrayList<>(
              List.of(
                  "--input=~/in",
                  "--schema=" + SCHEMA,
                  ANY,
                  "--date=2026-12-31",
                  "--format=parquet",
                  "--set=ingest.partition-by=hour(time) AS hour, flag, small",
                  "--set=aggregate.group-by=geo.city",
                  "--set=intersect.list.path=~/list",
                  "--set=queries.odd.sql=SELECT tinyint(id) AS tiny, binary(geo.city) AS bytes,"
                      + " CAST(time AS TIMESTAMP_NTZ) AS local, map(nvl(id, 0), geo) AS byId FROM"
                      + " logs"));
      jobs.forEach(
          (job, name) ->
              arguments.add(
                  "--set="
                      + job
                      + "."
                      + key
                      + "="
                      + (key.equals("table") ? "lake.web." : "~/out/")
                      + name));
      job("run", List.of(), lake.with(arguments.toArray(String[]::new))).succeeded();
    }

    SparkSession spark = lake.spark();
    for (String name : jobs.values()) {
      Dataset<Row> table = spark.table("lake.web." + name);
      assertThat(table.select("load_date").distinct().collectAsList())
          .containsExactly(RowFactory.create(LocalDate.of(2026, 12, 31)));
      StructType columns =
          StructType.fromDDL(read("out/" + name + "/_run.json").at("/output/schema").asText());
      assertThat(table.drop("load_date").toJSON().collectAsList())
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(
              spark
                  .read()
                  .schema(columns)
                  .parquet(folder + "/out/" + name)
                  .toJSON()
                  .collectAsList());
    }
    assertThat(
            lake.sql(
                "SELECT id FROM lake.web.ingest WHERE hour = TIMESTAMP'1969-12-31 23:00:00Z' AND"
                    + " small = -1.25 AND huge < 0 AND `a b.c` = '数'"))
        .containsExactly("1");
  }
}
