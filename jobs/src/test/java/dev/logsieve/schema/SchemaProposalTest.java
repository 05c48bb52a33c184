package dev.logsieve.schema;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.Sandbox;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SchemaProposalTest extends Sandbox {
  private String proposal() throws IOException {
    Ran proposed = run("schema", "--input=~/in");
    assertThat(proposed.err()).startsWith("Read all ");
    write("schema.ddl", "\ufeff" + proposed.out());
    run("ingest", "--input=~/in", "--schema-file=~/schema.ddl", "--output=~/out", "--overwrite")
        .succeeded();
    return proposed.out().strip();
  }

  @Test
  void proposesTheNarrowestTypeThatTakesEverySample() throws IOException {
    writeJson(
        "in/a",
        "{'n':1,'x':1,'zip':'0042','at':'2026-01-01','ts':1767225600,'mixed':1,'none':null,'empty':{},'list':[],'a.b':{'`':true},'':0,'from':'-'}");
    write(
        "in/b.gz",
        gzip(
            json(
                "{'n':'-','x':0.5,'at':'2026-01-01T10:00:00Z','mixed':{'a':1},'list':[{'k':18446744073709551616}],'from':2,'N':1}")));
    assertThat(proposal())
        .isEqualTo(
            "n BIGINT, x DOUBLE, zip STRING, at TIMESTAMP, ts TIMESTAMP, mixed STRING, none STRING,"
                + " empty MAP<STRING, STRING>, list ARRAY<STRUCT<k: DECIMAL(38,0)>>, `a.b`"
                + " STRUCT<````: BOOLEAN>, `` BIGINT, from BIGINT, N BIGINT");
  }

  @Test
  void takesWideDeepAndDataKeyedRecords() throws IOException {
    String wide =
        IntStream.range(0, 600).mapToObj(n -> "'f" + n + "':{'v':" + n + "}").collect(joining(","));
    writeJson(
        "in",
        "{" + wide + ",'byId':{" + wide + "},'deep':" + "[".repeat(400) + "]".repeat(400) + "}");
    assertThat(proposal()).contains("f599 STRUCT<v: BIGINT>", "byId MAP<STRING, STRING>");
  }

  @Test
  void aJobWithNoSchemaStopsAndProposesOne() throws IOException {
    writeJson("in", "{'id':1,'Title':'a'}");
    run("aggregate", "--input=~/in", "--output=~/out")
        .failed(2, "--schema 'id BIGINT, Title STRING'");
    typed("ingest", "id INT, title STRING").failed(3, "title, but Title appears");
    typed("ingest", "other INT").failed(3, "Title, id");
  }

  @Test
  void findsTimesByTheirNamesAndKeepsEveryDigit() throws IOException {
    writeJson(
        "in",
        "{'EdgeStartTimestamp':1798689906250000000,'timeUnixNano':'1798689906000000000','created_at':0,'bytes':1798689906,'uptime':1798689906,'never_at':0,"
            + "'born':{'$date':{'$numberLong':'5'}},'day':'0000-00-00','amount':12345678901234567.89,'ratio':0.30000000000000004,'id':9007199254740993}",
        "{'created_at':1798689906,'day':'2026-12-31','amount':1.125,'id':0.5,'huge':1e400,'limit':Infinity,'odd':Infinity}",
        "{'odd':'text'}");
    assertThat(proposal())
        .isEqualTo(
            "EdgeStartTimestamp TIMESTAMP, timeUnixNano TIMESTAMP, created_at TIMESTAMP, bytes"
                + " BIGINT, uptime BIGINT, never_at BIGINT, born TIMESTAMP, day DATE, amount"
                + " DECIMAL(38,3), ratio DOUBLE, id DECIMAL(38,1), huge STRING, limit DOUBLE");
  }

  @Test
  void pointsToTheZoneAndNamesWhatItLeavesOut() throws IOException {
    writeJson("in", "{'t':'2026-12-30 10:00:00 CET','\\u001b[2J':1}");
    Ran proposed = run("schema", "--input=~/in");
    assertThat(proposed.out()).isEqualToIgnoringNewLines("t STRING");
    assertThat(proposed.err())
        .contains("abbreviation: t. Set input.time-zone", "leaves out `?[2J`");
    assertThat(run("schema", "--input=~/in", "--set=input.time-zone=Europe/Oslo").out())
        .startsWith("t TIMESTAMP");
  }

  @Test
  void hasAtMost2000Leaves() throws IOException {
    String wide =
        IntStream.range(0, 250).mapToObj(n -> "'f" + n + "':1").collect(joining(",", "{", "}"));
    writeJson(
        "in",
        IntStream.range(0, 18)
            .mapToObj(n -> "{'s" + n % 9 + "':" + wide + "}")
            .toArray(String[]::new));
    assertThat(proposal())
        .startsWith("s0 MAP<STRING, STRING>, s1 MAP<STRING, STRING>, s2 STRUCT<f0: BIGINT");
  }

  @Test
  void takesNoDurationOrIdForATime() throws IOException {
    writeJson(
        "in",
        "{'OriginResponseTime':1500000000,'db_time_ns':1987654321,'candidate':1767225600,'time_ms':1767225600000,'created_by':1200000001}");
    assertThat(proposal())
        .isEqualTo(
            "OriginResponseTime BIGINT, db_time_ns BIGINT, candidate BIGINT, time_ms TIMESTAMP,"
                + " created_by BIGINT");
  }

  @Test
  void namesARecordThatIsNotUtf8() throws IOException {
    write("in", json("{'ua':'café'}\n{'ua':'ok'}").getBytes(StandardCharsets.ISO_8859_1));
    assertThat(run("schema", "--input=~/in").err())
        .contains("1 that a job would reject", "not UTF-8");
  }

  @Test
  void quotedNumbersAreNumbersUnlessTheyAreCodes() throws IOException {
    writeJson(
        "in",
        "{'bytes':'900','mixed':93,'seconds':'0.000','zero':'0','paid':'1','post':'0150','tel':'+47','hex':'12e4','userId':'7','http_version':'1.1','ratio':'NaN'}",
        "{'bytes':'-','mixed':'286876','seconds':'1.0E-5','zero':'0','paid':'2','post':'9000','tel':'1','hex':'1','userId':8,'http_version':'2','ratio':0.5}");
    assertThat(proposal())
        .isEqualTo(
            "bytes BIGINT, mixed BIGINT, seconds DOUBLE, zero BIGINT, paid BIGINT, post STRING, tel"
                + " STRING, hex STRING, userId STRING, http_version STRING, ratio DOUBLE");
  }

  @Test
  void noEpochLiesFarAfterTheNewestFile() throws IOException {
    writeJson(
        "in",
        "{'date':2026123010,'time':1500000000,'ts':'1500000000'}",
        "{'time':1800000000,'ts':'1530000000'}");
    Files.setLastModifiedTime(
        folder.resolve("in"), FileTime.from(Instant.ofEpochSecond(1_500_000_000)));
    assertThat(proposal()).isEqualTo("date BIGINT, time BIGINT, ts TIMESTAMP");
  }

  @Test
  void aNumberThatADoubleWouldChangeIsADecimal() throws IOException {
    writeJson(
        "in",
        "{'amount':99999999999999.99,'kept':0.1234567890123456,'tiny':1e-400,'fine':1.2345678901234567e-19}");
    assertThat(proposal()).isEqualTo("amount DECIMAL(38,2), kept DOUBLE, tiny STRING, fine DOUBLE");
  }

  @Test
  void keysThatOccurOnceAreData() throws IOException {
    writeJson(
        "in",
        IntStream.range(0, 100)
            .mapToObj(n -> "{'cart':{'u" + n + "':1},'rare':{'k" + n % 50 + "':1}}")
            .toArray(String[]::new));
    assertThat(proposal()).startsWith("cart MAP<STRING, STRING>, rare STRUCT<k0: BIGINT");
  }

  @Test
  void onlyAWrapperGetsTheHintToUseRecords() throws IOException {
    String array =
        "[{'key':'a long name','value':'a long value'},{'key':'another','value':'one more'}]";
    for (String record :
        List.of(
            "{'time':1,'params':%s}",
            "{'path':'/','params':%s}",
            "{'ts':1,'records':%s}",
            "{'level':1,'events':%s}",
            "{'user':1,'events':%s}",
            "{'rows':1,'records':%s}",
            "{'meta':{'time':1},'records':%s}",
            "{'post':1,'comments':[{'created_at':1,'a':%s}]}")) {
      writeJson("in", record.formatted(array), record.formatted(array));
      assertThat(run("schema", "--input=~/in").err()).as(record).doesNotContain("--records");
    }
    for (String wrapper :
        List.of(
            "{'items':%s}", "{'owner':1,'logEvents':[{'timestamp':1,'a':%s}]}", "{'records':%s}")) {
      writeJson("in", wrapper.formatted(array), wrapper.formatted(array));
      assertThat(run("schema", "--input=~/in").err()).as(wrapper).contains("--records");
    }
  }

  @Test
  void aNameSaysWhetherDigitsAreAQuantityOrACode() throws IOException {
    List<String> quantities =
        List.of(
            "total_tokens",
            "num_messages",
            "keys",
            "invalid",
            "id_count",
            "account_balance",
            "number_of_items",
            "conversions",
            "time_to_decode",
            "kids",
            "releases",
            "num_ids",
            "time_to_first_token",
            "ms_per_token",
            "android",
            "geocode",
            "raid_temp");
    List<String> codes =
        List.of(
            "app_version_full",
            "semver",
            "session_id_v2",
            "cardnumber",
            "zipcode",
            "api_key",
            "status_code",
            "minVersion",
            "max_id",
            "userIDs",
            "userid",
            "pid");
    writeJson(
        "in",
        Stream.concat(quantities.stream(), codes.stream())
            .map(name -> "'" + name + "':'1'")
            .collect(joining(",", "{", "}")));
    assertThat(proposal())
        .isEqualTo(
            String.join(" BIGINT, ", quantities)
                + " BIGINT, "
                + String.join(" STRING, ", codes)
                + " STRING");
  }

  @Test
  void aHugeMapLeavesRoomForOtherObjects() throws IOException {
    String wide =
        IntStream.range(0, 80).mapToObj(n -> "'f" + n + "':1").collect(joining(",", "{", "}"));
    write(
        "in",
        json(
            IntStream.range(0, 290)
                    .mapToObj(n -> "{'users':{'u" + n + "':" + wide + "}}\n")
                    .collect(joining())
                + "{'http':{'bytes':900},'w':99999999999999.99,'x':1.7976931348623157e308}\n"
                + "{'w':'NaN'}"));
    assertThat(proposal())
        .isEqualTo(
            "users MAP<STRING, STRING>, http STRUCT<bytes: BIGINT>, w DECIMAL(38,2), x DOUBLE");
  }

  @Test
  void theNameOfAnObjectOrAnArraySaysThatItHoldsCodes() throws IOException {
    writeJson(
        "in",
        "{'versions':{'python':'3.10','count':'1'},'releases':['1.10'],'message':{'status':'200'}}");
    assertThat(proposal())
        .isEqualTo(
            "versions STRUCT<python: STRING, count: BIGINT>, releases ARRAY<STRING>, message"
                + " STRUCT<status: BIGINT>");
  }
}
