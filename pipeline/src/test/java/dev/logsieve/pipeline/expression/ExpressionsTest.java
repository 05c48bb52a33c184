package dev.logsieve.pipeline.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.logsieve.reader.rows.Schemas;
import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpressionsTest {
  private static final Expressions PARSER =
      new Expressions(
          Schemas.parse(
              "time TIMESTAMP, n INT, url STRING, `a.b` STRING, a STRUCT<b: DOUBLE>, `@x-y`"
                  + " DECIMAL(5,1)"),
          ZoneId.of("Asia/Tokyo"));

  @Test
  void readsGroupsMetricsAndKeys() {
    assertThat(PARSER.groups(" HOUR( time ),host(url) as `the, host`,`a.b`, a.b"))
        .hasToString("[hour(time) AS hour, host(url) AS `the, host`, `a.b` AS `a.b`, a.b AS b]");
    assertThat(
            PARSER.metrics(
                "count(*), count(DISTINCT url), count_if(url = 'a,'')') AS odd, percentile(@x-y,"
                    + " .95)"))
        .hasToString(
            "[count(*) AS count, count_distinct(url) AS count_distinct_url, count_if(url = 'a,'')')"
                + " AS odd, percentile(@x-y, 0.95) AS percentile_@x-y]");
  }

  @Test
  void givesAValueTheTypeOfItsField() {
    assertThat(PARSER.condition("n>20.5").value()).isEqualTo(20L);
    assertThat(PARSER.condition("n >= -20.5").value()).isEqualTo(-20L);
    assertThat(PARSER.condition("time < '2026-01-01 09:00'").value())
        .isEqualTo(Instant.parse("2026-01-01T00:00:00Z"));
    assertThat(PARSER.condition("url > '\ufffd'").holdsFor("🌞")).isTrue();
    assertThat(PARSER.condition("n != 1").holdsFor(null)).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          sum(url) | sum needs a number, but url is STRING
          sum(N) | did you mean n?
          median(n) | one of the functions count,
          min(a) | a single value is needed
          max(hour(n)) | hour needs a TIMESTAMP
          percentile(n, 95) | a fraction from 0 to 1
          count_if(url = GET) | a value in single quotes
          count_if(url = 'GET) | a closing '
          count_if(n = 1.5) | has a fraction
          count(*) n | expected ','
          n | a metric such as count(*)
          """)
  void saysWhatIsWrong(String metric, String message) {
    assertThatThrownBy(() -> PARSER.metrics(metric))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }

  @Test
  void refusesTypesThatCannotBeDecoded() {
    assertThatThrownBy(() -> Schemas.parse("a BINARY, b MAP<INT,INT>, c INT, c INT NOT NULL"))
        .hasMessageContainingAll(
            "a is BINARY", "b is MAP<INT, INT>", "c is there twice", "NOT NULL");
    assertThatThrownBy(() -> Schemas.parse("user-agent STRING")).hasMessageContaining("backticks");
  }
}
