package dev.logsieve.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logsieve.EveryStrategy;
import dev.logsieve.generate.Generate;
import dev.logsieve.pipeline.job.Strategy;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class AggregateTest extends EveryStrategy {
  @Test
  void everyMetricSkipsNullsAndNullIsAGroup() throws IOException {
    previewRows = 20;
    writeJson(
        "in",
        "{'g':1,'v':10,'u':'\ufffd'}",
        "{'g':'1','v':'30','u':'🌞'}",
        "{'g':1,'v':'-','u':'🌞'}",
        "{'g':1,'v':31}",
        "{'unread':[]}");
    Ran ran =
        typed(
                "aggregate",
                "g INT, v BIGINT, u STRING, unread INT",
                "--group-by=g",
                "--metrics=count(*) AS n, count(v) AS c, count_distinct(u) AS d, sum(v) AS s,"
                    + " min(u) AS lo, max(v) AS hi, percentile(v, 0.25) AS p, count_if(v > 10.5) AS"
                    + " big")
            .succeeded();
    assertRows(
        "{'g':1,'n':4,'c':3,'d':2,'s':71,'lo':'\ufffd','hi':31,'p':20.0,'big':2}",
        "{'g':null,'n':1,'c':0,'d':0,'s':null,'lo':null,'hi':null,'p':null,'big':0}");
    assertThat(ran.out()).containsPattern("g +n +c +d").containsPattern("1 +4 +3 +2 +71");
  }

  @Test
  void groupsByBucketsAndUrlPartsInTheGivenZone() throws IOException {
    writeJson(
        "in",
        "{'t':'2026-01-31T18:40:00Z','r':{'url':'http://A.test:81/a b|c?q'},'who':'x'}",
        "{'t':'2026-02-01 00:59:59','r':{'url':'https://a.test/a b|c'},'who':'x'}",
        "{'t':'2026-02-01 00:10:00','r':{'url':'https://a.test/'},'who':'\\u0027; --${env:HOME}'}");
    typed(
            "aggregate",
            "t TIMESTAMP, r STRUCT<url: STRING>, who STRING",
            "--set=input.time-zone=Asia/Kolkata",
            "--group-by=hour(t), month(t), host(r.url), path(r.url) AS `a.path`",
            "--where=who != '''; --${env:HOME}'",
            "--where=t >= '2026-02-01'")
        .succeeded();
    assertRows(
        "{'hour':'2026-01-31T18:30:00.000000Z','month':'2026-02-01','host':'a.test','a.path':'/a"
            + " b|c','count':2}");
  }

  @Test
  void onlyTheFinalValueOfASumCanOverflow() throws IOException {
    String most = "9".repeat(38);
    String schema = "n BIGINT, d DECIMAL(38,0)";
    String big = "{'n':9223372036854775807,'d':" + most + "}";
    String small = "{'n':-9223372036854775807,'d':-" + most + "}";
    writeJson("in", big, big, big, small, small);
    typed("aggregate", schema, "--metrics=sum(n) AS n, sum(d) AS d", "--set=input.split-size=200")
        .succeeded();
    assertRows(big);
    writeJson("in", big, "{'n':1,'d':1}");
    typed("aggregate", schema, "--metrics=sum(n)").failed(3, "sum(n)", "overflows BIGINT");
    typed("aggregate", schema, "--metrics=sum(d)").failed(3, "overflows DECIMAL(38,0)");
    assertRows(big);
  }

  @Test
  void aTotalOverNothingHasItsRow() throws IOException {
    writeJson("in", "{'n':1}");
    typed("aggregate", "n INT").succeeded();
    assertRows("{'count':1}");
    typed(
            "aggregate",
            "n INT",
            "--where=n > 1",
            "--metrics=count(*), avg(n), count_distinct(n) AS d")
        .succeeded();
    assertRows("{'count':0,'avg_n':null,'d':0}");
    write("in", "");
    typed("aggregate", "n INT", "--set=input.allow-empty=true").succeeded();
    assertRows("{'count':0}");
    typed("aggregate", "n INT", "--set=input.allow-empty=true", "--group-by=n").succeeded();
    assertRows();
  }

  @Test
  void shufflesUnderOnePercentOfAnAccessLog() throws IOException {
    run("generate", "access", "--size=32m", "--broken=0.001", "--output=~/in").succeeded();
    typed(
            "aggregate",
            Generate.ACCESS_SCHEMA,
            "--group-by=hour(time), host, status",
            "--metrics=count(*), sum(bytes), avg(seconds)",
            "--max-rejected=0.2%")
        .succeeded();
    JsonNode record = read("out/_run.json");
    assertThat(record.at("/metrics/shuffle_bytes").asLong())
        .isPositive()
        .isLessThan(record.at("/input/bytes").asLong() / 100);
    assertThat(record.at("/input/rejected").asInt()).isBetween(50, 150);
  }

  @Test
  void theScanPreAggregatesForTheStrategiesThatUseExpressions() throws IOException {
    writeJson("in", "{'n':1}");
    String plan =
        typed("aggregate", "n INT", "--where=n > 0", "--group-by=n", "--dry-run").succeeded().out();
    assertThat(plan.contains("filtered and pre-aggregated inside the scan"))
        .isEqualTo(strategy == Strategy.DATAFRAME || strategy == Strategy.SQL);
  }
}
