package dev.logsieve.reader.error;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          see https://TOKEN@a.test/x now | see https://***@a.test/x now
          ftp://ann:p@ss@a.test/x | ftp://***@a.test/x
          s3a://KEY:ab/cd@bucket/logs | s3a://***@bucket/logs
          https://a.test/x?TOKEN and on | https://a.test/x?*** and on
          "https:\\/\\/u:p@a.test\\/?k=v" | "https:\\/\\/***@a.test\\/?***"
          wasbs://logs@store.test/x?sig=abc | wasbs://logs@store.test/x?***
          hdfs://nn:8020/logs/a@b/day?.log | hdfs://nn:8020/logs/a@b/day?.log
          hdfs:///logs/h?/dt=1 | hdfs:///logs/h?/dt=1
          Did you mean a@b? | Did you mean a@b?
          n: https://ci:T0KEN... is not a number | n: https://***... is not a number
          """)
  void masksTheUserAndTheQueryOfAnyUrl(String text, String masked) {
    assertThat(Secrets.mask(text)).isEqualTo(masked);
    assertThat(Secrets.mask(masked)).isEqualTo(masked);
  }

  @ParameterizedTest
  @CsvSource({
    "https://u:p@a.test/x?k=v, https://a.test/x",
    "u:p@a.test/x#t, a.test/x",
    "/x?k, /x",
    "#tag, #tag"
  })
  void aQuotedKeyLosesThem(String key, String quoted) {
    assertThat(Secrets.quotable(key)).isEqualTo(quoted);
  }
}
