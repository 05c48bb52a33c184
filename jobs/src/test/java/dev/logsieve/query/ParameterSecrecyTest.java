package dev.logsieve.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.Sandbox;
import dev.logsieve.pipeline.spark.SparkEvents;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.EventLoggingListener;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import scala.Option;

/** A parameter may be a salt or a key, however short it is and whatever Spark makes of it. */
class ParameterSecrecyTest extends Sandbox {
  private static final String SECRET = "--set=query.params.k=Zq7sal't";

  @BeforeEach
  void writeInput() throws IOException {
    writeJson("in", "{'id':1,'h':{'a':'b'}}");
  }

  private Ran query(String sql, String... more) {
    return typed(
        "query", "id INT, h MAP<STRING, STRING>", ArrayUtils.addAll(more, SECRET, "--sql=" + sql));
  }

  private void assertKeptOut(Ran ran) throws IOException {
    assertThat(ran.out() + ran.err()).doesNotContainIgnoringCase("Zq7");
    for (Path file : files("", "")) {
      assertThat(new String(Files.readAllBytes(file), UTF_8))
          .as(file.toString())
          .doesNotContainIgnoringCase("Zq7");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT id + array(:k) AS x FROM logs                | 2 | array(:k)
          SELECT idd, :k AS x FROM logs LIMIT int(:k)         | 2 | `id`
          SELECT from_json('{}', upper(:k)) AS x              | 2 | PARSE_SYNTAX_ERROR
          SELECT * FROM IDENTIFIER(left(:k, 5))               | 2 | left out
          SELECT named_struct(:k, id) AS s FROM logs          | 2 | Column 1 of the result
          SELECT id FROM logs WHERE id = int(upper(:k))       | 3 | CAST_INVALID_INPUT in int(upper(:k))
          SELECT int(concat(:k, id)) AS x FROM logs           | 3 | CAST_INVALID_INPUT
          SELECT decode(binary(h.a), :k) AS x FROM logs       | 3 | on a value
          SELECT string(raise_error(concat(:k, id))) AS x FROM logs | 3 | on a value
          """)
  void noMessageOrEventHasIt(String sql, int status, String said) throws Exception {
    SparkContext context = ENGINE.context().sc();
    EventLoggingListener events =
        new EventLoggingListener(
            "test", Option.empty(), folder.toUri(), new SparkConf(), context.hadoopConfiguration());
    events.start();
    context.listenerBus().addToEventLogQueue(events);
    Ran ran = query(sql);
    ENGINE.context().parallelize(List.of(1)).count();
    SparkEvents.awaitListeners(ENGINE.context());
    events.stop();
    ran.failed(status, said);
    assertThat(folder.resolve("test")).content().contains("SparkListenerTaskEnd");
    assertKeptOut(ran);
  }

  @Test
  void aColumnWithNoNameIsNamedAfterTheParameterAndNotItsValue() throws IOException {
    assertKeptOut(
        query(
                "SELECT * FROM (SELECT h[:k], id LIKE upper(:k), id + int(:pin) > 0 FROM logs)"
                    + " LIMIT int(:top)",
                "--set=query.params.top=5",
                "--set=query.params.pin=4821")
            .succeeded());
    assertRows("{'h[:k]':null,'id LIKE upper(:k)':false,'((id + :pin) > 0)':true}");
    query(
            "SELECT round(id, int(:digits)) FROM logs LIMIT int(:digits)",
            "--set=query.params.digits=3")
        .failed(2, "Name the column with AS");
    query(
            "SELECT count_if(h.a = 'error') FROM logs WHERE h.a <> :level",
            "--set=query.params.level=error")
        .succeeded();
  }

  @Test
  void aParameterMayStillStandForANameOrAType() throws IOException {
    query(
            "SELECT IDENTIFIER(:column), from_json('{}', :type) AS s FROM logs",
            "--set=query.params.column=id",
            "--set=query.params.type=a INT")
        .succeeded();
    assertRows("{'id':1,'s':{'a':null}}");
  }

  @Test
  void noPlanOrReportHasIt() throws IOException {
    String sql = "SELECT length(concat(id, upper(:k))) AS x FROM logs";
    Ran dry = query(sql, "--dry-run").succeeded();
    assertThat(dry.out()).contains("BatchScan");
    assertKeptOut(dry);
    // Only the stock arm sees the line that logsieve rejects, and fails on it.
    writeJson("in", "{'id':1}", "{'id':'x'}");
    Ran compared =
        run(
            "compare",
            "query",
            "--input=~/in",
            "--schema=id INT",
            "--report=~/report",
            "--runs=1",
            ANY,
            SECRET,
            "--sql=SELECT int(coalesce(string(id), concat(:k, id), concat(:k, input_file_name())))"
                + " AS x FROM logs");
    assertThat(compared.out()).contains("stock failed", "CAST_INVALID_INPUT");
    assertKeptOut(compared);
  }

  @Test
  void norDoesTheMessageForAMistypedFlag() throws IOException {
    Ran ran = run("query", "--set", "query.params.k", "Zq7salt");
    ran.failed(2, "KEY=VALUE");
    assertKeptOut(ran);
  }
}
