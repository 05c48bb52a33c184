package dev.logsieve.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** maintain --retype. */
class RetypeTest extends IncrementalSandbox {
  private Ran retype(String ddl, String... more) {
    return job("maintain " + Lake.TABLE, List.of("--retype=" + ddl), lake.with(more));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          BIGINT             | DOUBLE                | 2                      | 2.0                    | null
          BIGINT             | DOUBLE                | 1.5                    | 1.5                    | null
          BIGINT             | DOUBLE                | "free"                 | null                   | {"v":"free"}
          BIGINT             | DOUBLE                | 9007199254740993       | 9.007199254740992E15   | {"v":9007199254740993}
          BIGINT             | INT                   | 3000000000             | null                   | {"v":3000000000}
          BIGINT             | TIMESTAMP             | 1798624800             | 2026-12-30 10:00:00    | null
          DOUBLE             | DECIMAL(20,2)         | 99999999999999.99      | 99999999999999.99      | null
          DOUBLE             | BIGINT                | 2.5                    | null                   | {"v":2.5}
          DOUBLE | STRING | 10000000000 | 10000000000 | null
          DOUBLE | FLOAT | 1234567.891 | 1234567.9 | {"v":1234567.891}
          BIGINT | FLOAT | 1000000000000000001 | 9.9999998E17 | {"v":1000000000000000001}
          DECIMAL(21,20) | FLOAT | 0.10000000000000000001 | 0.1 | {"v":0.10000000000000000001}
          STRING | FLOAT | "0.50 " | 0.5 | null
          DOUBLE | STRING | 1e-99999999999 | 1e-99999999999 | null
          STRING | STRUCT<a: FLOAT, b: INT> | {"a":16777217,"b":"x"} | {1.6777216E7, null} | {"v":{"a":16777217,"b":"x"}}
          STRING | FLOAT | "Infinity" | Infinity | null
          ARRAY<STRUCT<a: INT, b: INT>> | ARRAY<STRUCT<a: DOUBLE>> | [{"a":1.5,"b":2}] | [{1.5, 2}] | null
          ARRAY<DOUBLE> | ARRAY<FLOAT> | [1234567.891] | [1234567.9] | {"v":[1234567.891]}
          ARRAY<STRING> | ARRAY<INT> | ["1","-"] | [1, null] | {"v":["1","-"]}
          STRING             | INT                   | "007"                  | null                   | {"v":"007"}
          STRING             | INT                   | "-"                    | null                   | {"v":"-"}
          STRING             | STRUCT<a: DATE>       | {"a":"2026-12-30","b":1} | {2026-12-30}         | {"v":{"b":1}}
          TIMESTAMP          | STRING                | "2026-12-30T10:00:00.000001Z" | 2026-12-30T10:00:00.000001Z | null
          ARRAY<INT>         | ARRAY<STRING>         | [1,"x",null]           | [1, x, null]           | null
          STRUCT<a: INT>     | MAP<STRING, INT>      | {"a":1,"b":2}          | {a -> 1, b -> 2}       | null
          STRUCT<a: INT>     | STRING                | {"a":1,"b":2}          | {"a":1,"b":2}          | null
          STRUCT<a: INT, b: INT> | STRUCT<a: DOUBLE, c: INT> | {"a":1.5,"b":2,"c":3,"d":4} | {1.5, 2, 3} | {"v":{"d":4}}
          """)
  void everyValueIsInTheColumnOrRescued(
      String before, String after, String value, String column, String rescued) throws IOException {
    write("landing/a", "{\"n\":1,\"v\":" + value + "}\n{\"n\":2,\"other\":1.50}\n");
    load("--schema=v " + before + ", n INT, _rescued STRING").succeeded();
    for (int time = 0; time < 2; time++) {
      retype("v " + after).succeeded();
      assertThat(lake.rows("n, string(v), _rescued"))
          .containsExactly("1," + column + "," + rescued, "2,null,{\"other\":1.50}");
    }
    assertThat(lake.spark().table(Lake.TABLE).columns()).startsWith("v", "n");
  }

  @Test
  void aNewColumnIsFilledAndDeletedRowsStayDeleted() throws Exception {
    writeJson("landing/a", "{'n':1,'at':'30.12.2026 10:00'}", "{'n':2}", "{'n':3,'at':'soon'}");
    load("--schema=n INT, _rescued STRING").succeeded();
    lake.table().updateProperties().set("write.delete.mode", "merge-on-read").commit();
    lake.sql("DELETE FROM " + Lake.TABLE + " WHERE n = 2");
    assertThat(
            retype(
                    "at TIMESTAMP",
                    "--set=input.timestamp-format=dd.MM.yyyy HH:mm",
                    "--set=input.time-zone=Europe/Oslo")
                .succeeded()
                .out())
        .contains("1 value in the new type, and 1 in _rescued");
    assertThat(lake.rows("n, at, _rescued"))
        .containsExactly("1,2026-12-30T09:00:00Z,null", json("3,null,{'at':'soon'}"));
  }

  @Test
  void aTableGainsRescuedAndIsRerunAsBefore() throws Exception {
    writeDay(1, "{'v':'1'}", "{'v':'x'}");
    load(1, "v STRING").succeeded();
    long before = lake.table().currentSnapshot().snapshotId();
    lake.table().updateProperties().set("write.metadata.metrics.column.v", "none").commit();
    retype("v INT").succeeded();
    assertThat(lake.table().properties()).containsEntry("write.metadata.metrics.column.v", "none");
    assertThat(lake.rows("v, _rescued")).containsExactly(json("null,{'v':'x'}"), "1,null");
    assertThat(lake.sql("SELECT v FROM " + Lake.TABLE + " VERSION AS OF " + before))
        .containsExactly("1", "x");
    load(1, "v STRING").failed(2, "--retype");
  }

  @Test
  void aPartitionAndATableWithBranchesAreRefused() throws Exception {
    writeJson("landing/a", "{'n':1,'p':1}");
    load("--schema=n INT, p INT", "--partition-by=p").succeeded();
    retype("p STRING").failed(2, "partitions the table");
    lake.table().manageSnapshots().createBranch("trial").commit();
    retype("n STRING").failed(2, "branches: trial");
  }

  @Test
  void aValueThatWasCorrectedWinsOverTheRescuedOneInAnyOrderOfColumns() throws IOException {
    writeJson("landing/a", "{'cost':'1,25','t':20270101120000}");
    load("--schema=cost DOUBLE, t BIGINT, _rescued STRING").succeeded();
    lake.sql("UPDATE " + Lake.TABLE + " SET cost = 1.25");
    retype("t TIMESTAMP, cost DECIMAL(9,2)", "--set=input.timestamp-format=yyyyMMddHHmmss")
        .succeeded();
    assertThat(lake.rows("cost, t, _rescued"))
        .containsExactly(json("1.25,2027-01-01T12:00:00Z,{'cost':'1,25'}"));
  }

  @Test
  void anArrayTakesThePatternAndAFieldThatALaterLoadAdded() throws IOException {
    writeJson("landing/a", "{'n':1,'times':[2026030410],'items':[{'sku':'a','color':'red'}]}");
    load("--schema=n INT, times ARRAY<BIGINT>, items ARRAY<STRUCT<sku: STRING>>, _rescued STRING")
        .succeeded();
    writeJson("landing/b", "{'n':2,'items':[{'color':'blue'}]}");
    load("--schema=n INT, items ARRAY<STRUCT<sku: STRING, color: STRING>>").succeeded();
    retype(
            "times ARRAY<TIMESTAMP>, items ARRAY<STRUCT<color: STRING>>",
            "--set=input.timestamp-format=yyyyMMddHH")
        .succeeded();
    assertThat(lake.rows("n, times[0], items[0].color, _rescued"))
        .containsExactly("1,2026-03-04T10:00:00Z,red,null", "2,null,blue,null");
  }

  @Test
  void storedTimesSurviveThePatternOfTheLogs() throws IOException {
    String pattern = "--set=input.timestamp-format=dd/MM/yyyy HH:mm";
    writeJson("landing/a", "{'at':'04/01/2027 00:30','ev':[{'at':'04/01/2027 00:30','n':1}]}");
    load("--schema=at TIMESTAMP, ev ARRAY<STRUCT<at: TIMESTAMP, n: INT>>, _rescued STRING", pattern)
        .succeeded();
    retype("ev ARRAY<STRUCT<n: DOUBLE>>, at DATE", pattern).succeeded();
    retype("at TIMESTAMP", pattern).succeeded();
    assertThat(lake.rows("string(at), string(ev[0].at), ev[0].n, _rescued"))
        .containsExactly("2027-01-04 00:30:00,2027-01-04 00:30:00,1.0,null");
  }
}
