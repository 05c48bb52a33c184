package dev.logsieve.reader.json;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeSpellingsTest {
  private static String parse(String zone, String pattern, String text) {
    try {
      long micros = new TimeFormat(ZoneId.of(zone), pattern).parser().parseMicros(Slice.of(text));
      return Instant.EPOCH.plus(micros, ChronoUnit.MICROS).toString();
    } catch (Rejection rejection) {
      return rejection.detail();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          20261231T100000Z | 2026-12-31T10:00:00Z
          20261231T100000.25+0100 | 2026-12-31T09:00:00.250Z
          20261231T100000 | 2026-12-31T08:00:00Z
          20261331T100000Z | impossible date
          Thu, 31 Dec 2026 10:00:00 GMT | 2026-12-31T10:00:00Z
          Thu, 3 Dec 2026 10:00:00 -0500 | 2026-12-03T15:00:00Z
          Thu, 31 Dez 2026 10:00:00 GMT | no known form
          2026-12-31 12:00:00.5 +0200 EET | 2026-12-31T10:00:00.500Z
          2026-12-31 12:00:00 +0530 IST m=+0.001 | 2026-12-31T06:30:00Z
          2026-12-31 12:00:00 +0300 +03 | 2026-12-31T09:00:00Z
          2026-12-31 12:00:00 +0300 and more | no known form
          2016-12-31T23:59:60Z | 2016-12-31T23:59:59.999999Z
          2017-01-01T05:29:60.5+05:30 | 2016-12-31T23:59:59.999999Z
          2016-12-31T10:15:60Z | impossible time
          """)
  void builtInForms(String text, String expected) {
    assertThat(parse("Europe/Athens", null, text)).contains(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "Europe/London, 2026-07-01 12:00:00 BST, 2026-07-01T11:00:00Z",
    "Europe/London, 2026-01-01 12:00:00 BST, 2026-01-01T11:00:00Z",
    "Europe/London, 2026-07-01 12:00:00 GMT, 2026-07-01T12:00:00Z",
    "Europe/London, 2026-07-01 12:00:00 IST, set the time zone",
    "Europe/Dublin, 2026-07-01 12:00:00 IST, 2026-07-01T11:00:00Z",
    "Asia/Kolkata, 2026-07-01 12:00:00 IST, 2026-07-01T06:30:00Z",
    "Asia/Shanghai, 2026-07-01 12:00:00 CST, 2026-07-01T04:00:00Z",
    "Asia/Shanghai, 2026-07-01 12:00:00 CDT, set the time zone",
    "UTC, 2026-07-01 12:00:00 BST, set the time zone",
    "UTC, 2026-07-01 12:00:00 XYZT, set the time zone",
    "America/New_York, 2026-11-01 01:30:00 EDT, 2026-11-01T05:30:00Z",
    "America/New_York, 2026-11-01 01:30:00 EST, 2026-11-01T06:30:00Z",
    "America/New_York, 2026-07-01 12:00:00 EST, 2026-07-01T17:00:00Z",
    "Europe/Berlin, 2026-10-25 02:30:00 CET, 2026-10-25T01:30:00Z",
    "Europe/Berlin, 2026-10-25 02:30:00 CEST, 2026-10-25T00:30:00Z"
  })
  void anAbbreviationIsUniversalOrTheZonesOwn(String zone, String text, String expected) {
    for (String pattern :
        Arrays.asList(null, "yyyy-MM-dd HH:mm:ss z", "yyyy-MM-dd HH:mm:ss[ zzz]")) {
      assertThat(parse(zone, pattern, text)).as(pattern).contains(expected);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "EEE MMM dd HH:mm:ss z yyyy, Sun Nov 01 01:30:00 EST 2026, 2026-11-01T06:30:00Z",
    "yyyy-MM-dd HH:mm z Z, 2026-07-01 12:00 BST +0600, 2026-07-01T06:00:00Z",
    "yyyy-MM-dd HH:mm z, 2026-07-01 12:00 Europe/Paris, 2026-07-01T10:00:00Z",
    "yyyy-MM-dd HH:mm z, 2026-07-01 12:00 GMT+03:00, 2026-07-01T09:00:00Z",
    "yyyy-MM-dd HH:mm[ z], 2026-07-01 12:00, 2026-07-01T16:00:00Z",
    "yyyy-MM-dd HH:mm v, 2026-07-01 12:00 ET, 2026-07-01T16:00:00Z",
    "yyyy-MM-dd HH:mm zzzz, 2026-11-01 01:30 Pacific Standard Time, 2026-11-01T09:30:00Z"
  })
  void aPatternMayNameTheZoneInOtherWays(String pattern, String text, String expected) {
    assertThat(parse("America/New_York", TimeFormat.checkPattern(pattern), text))
        .isEqualTo(expected);
  }
}
