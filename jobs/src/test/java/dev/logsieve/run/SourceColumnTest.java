package dev.logsieve.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.EveryStrategy;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class SourceColumnTest extends EveryStrategy {
  private static final String SCHEMA =
      "n INT, _source STRUCT<file: STRING, offset: BIGINT>, _rescued STRING";

  @Test
  void aRowHasThePlaceThatItsRejectWouldHave() throws IOException {
    writeJson("in/plain", "{'n':1}", "{'n':2,'_source':'own'}{'n':3}");
    write("in/compressed", gzip(json("\n{'n':4}\n")));
    typed("ingest", SCHEMA, "--set=input.split-size=1KiB").succeeded();
    String row = "{'n':%d,'_source':{'file':'" + folder + "/in/%s','offset':%d},'_rescued':%s}";
    assertRows(
        row.formatted(1, "plain", 0, null),
        row.formatted(2, "plain", 8, "'{\\'_source\\':\\'own\\'}'"),
        row.formatted(3, "plain", 31, null),
        row.formatted(4, "compressed", 1, null));
  }

  @Test
  void everyJobCanGroupByIt() throws IOException {
    writeJson("in/a", "{'n':1}", "{'n':2}");
    writeJson("in/b", "{'n':3}");
    String[] expected = {
      "{'file':'" + folder + "/in/a','last':8}", "{'file':'" + folder + "/in/b','last':0}"
    };
    typed("aggregate", SCHEMA, "--group-by=_source.file", "--metrics=max(_source.offset) AS last")
        .succeeded();
    assertRows(expected);
    typed(
            "query",
            SCHEMA,
            "--sql=SELECT _source.file, max(_source.offset) AS last FROM logs GROUP BY 1",
            "--output=~/asked")
        .succeeded();
    assertThat(lines("asked")).containsExactlyInAnyOrder(json(expected[0]), json(expected[1]));
    typed("aggregate", SCHEMA, "--group-by=path(_source.file)").failed(2, "field of the record");
  }

  @Test
  void aRecordsOwnFieldIsNeverTakenForIt() throws IOException {
    writeJson("in", "{'_source':{'file':'own'}}");
    typed("ingest", "_source STRUCT<file: STRING, user: STRING>").succeeded();
    assertRows("{'_source':{'file':'own','user':null}}");
    writeJson("in", "{'n':1,'_source':{'file':'own'}}");
    typed("ingest", "auto", "--output=~/auto").succeeded();
    assertThat(lines("auto"))
        .singleElement()
        .asString()
        .contains("own")
        .doesNotContain(folder.toString());
  }

  @Test
  void offsetsAreStoredAsDifferencesThatOtherReadersTake() throws Exception {
    write("in", "{}\n".repeat(50_000));
    typed("ingest", SCHEMA, "--format=parquet").succeeded();
    String files = "'" + folder + "/out/*.parquet'";
    assertThat(
            duckDb(
                "SELECT DISTINCT encodings FROM parquet_metadata("
                    + files
                    + ") WHERE path_in_schema LIKE '%offset'"))
        .singleElement()
        .asString()
        .contains("DELTA_BINARY_PACKED");
    long sum = 3L * 49_999 * 50_000 / 2;
    assertThat(duckDb("SELECT sum(_source.offset) FROM " + files))
        .containsExactly(String.valueOf(sum));
    assertThat(
            ENGINE
                .spark()
                .read()
                .parquet(folder + "/out")
                .selectExpr("sum(_source.offset)")
                .first()
                .getLong(0))
        .isEqualTo(sum);
  }
}
