package dev.logsieve.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Rules, hints and remembered schemas in a table. */
class ShapedTableTest extends IncrementalSandbox {
  private static final String AUTO = "--schema=auto";

  private Ran query(String sql, String... more) {
    return job(
        "query",
        List.of(
            "--input=~/landing", AUTO, "--table=" + Lake.TABLE, "--incremental", "--sql=" + sql),
        lake.with(more));
  }

  @Test
  void aDroppedOrReplacedFieldKeepsItsTypeInABatchThatLacksIt() throws Exception {
    String[] shape = {
      AUTO, "--drop=who,tokens", "--column=next=who.id + 1", "--column=ms=string(ms * 2)"
    };
    writeJson("landing/a", "{'n':1,'who':{'id':1,'hush':2},'ms':1.5,'tokens':{'hush':1}}");
    load(shape).succeeded();
    writeJson("landing/b", "{'n':2}");
    load(shape).succeeded();
    writeJson("landing/c", "{'n':3,'ms':2}");
    load(shape).succeeded();
    assertThat(lake.rows("n, next, ms, _rescued"))
        .containsExactly("1,2,3.0,null", "2,null,null,null", "3,null,4.0,null");
    assertThat(lake.table().properties().toString()).doesNotContain("hush");
  }

  @Test
  void aQueryKeepsItsFieldsAndAFieldThatWasOnlyNullGetsItsTypeLater() throws IOException {
    String sql = "SELECT n, typeof(n) AS n_type, typeof(late) AS late_type, who FROM logs";
    writeJson("landing/a", "{'n':1.5,'who':'a','late':null}");
    query(sql).succeeded();
    writeJson("landing/b", "{'n':2}");
    query(sql).succeeded();
    writeJson("landing/c", "{'n':3,'late':7}");
    query(sql).succeeded();
    assertThat(lake.rows("n, n_type, late_type, who"))
        .containsExactly("1.5,double,string,a", "2.0,double,string,null", "3.0,double,bigint,null");
  }

  @Test
  void aHintThatConflictsWithAColumnSaysHowToChangeIt() throws IOException {
    writeJson("landing/a", "{'n':1,'cost':2,'geo':{'city':'a'}}");
    load(AUTO).succeeded();
    writeJson("landing/b", "{'n':2,'geo':{'zip':150,'land':'no'}}");
    load(AUTO, "--schema-hints=cost DOUBLE").failed(2, "cost", "ALTER TABLE");
    load(AUTO, "--schema-hints=geo STRUCT<zip: STRING>").succeeded();
    assertThat(lake.rows("n, to_json(geo)"))
        .containsExactly(json("1,{'city':'a'}"), json("2,{'zip':'150','land':'no'}"));
  }

  @Test
  void aFileWithExcludedRecordsIsReloadedWithNoOverwrite() throws IOException {
    append("a", records(1, 4));
    append("b", records(5, 6));
    load("--exclude=late=n > 2").succeeded();
    assertLoaded(2);
    load("--exclude=late=n > 2").succeeded();
    load("--reload=~/landing/*").succeeded();
    assertLoaded(6);
  }

  @Test
  void aFileThatBreaksARuleIsHeldBackAlone() throws IOException {
    append("a", records(1, 2));
    append("b", records(3, 4));
    load("--require=small=n < 4").failed(5, "small is false");
    assertLoaded(2);
    load("--drop=_source.file").failed(2, "logsieve's own column");
  }

  @Test
  void aFieldThatIsDroppedLaterIsNullFromThenOn() throws IOException {
    writeJson("landing/a", "{'n':1,'key':'a','http':{'key':'a','host':'a'}}");
    load(AUTO).succeeded();
    writeJson("landing/b", "{'n':2,'key':'b','http':{'key':'b','host':'b'}}");
    load(AUTO, "--drop=key,http.key").succeeded();
    assertThat(lake.rows("key, http.key, http.host, _rescued"))
        .containsExactly("null,null,b,null", "a,a,a,null");
  }

  @Test
  void aBareNullHidesNoShapeThatAnEarlierBatchHad() throws IOException {
    String[] shape = {AUTO, "--exclude=e=err.code = 'x' OR array_contains(tags, 'x')"};
    writeJson("landing/a", "{'n':1,'err':{'code':null},'tags':[]}");
    load(shape).succeeded();
    writeJson("landing/b", "{'n':2,'err':null,'tags':null}");
    load(shape).succeeded();
    assertLoaded(2);
  }
}
