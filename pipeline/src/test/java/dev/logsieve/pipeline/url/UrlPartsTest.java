package dev.logsieve.pipeline.url;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.reader.json.Slice;
import java.util.Objects;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UrlPartsTest {
  @ParameterizedTest
  @CsvSource({
    "http://a.test/x y|z?q#f, a.test, /x y|z",
    "/only?q=1, , /only",
    "a.test/b, a.test, /b",
    "http://WWW.MÜNCHEN.test:80, www.münchen.test, ''",
    "http:/%65vil.test\\@good.test/, %65vil.test, \\@good.test/"
  })
  void aHostKeepsItsSpelling(String url, String host, String path) {
    assertThat(Objects.toString(new UrlParts().host(Slice.of(url)), null)).isEqualTo(host);
    assertThat(new UrlParts().path(Slice.of(url))).hasToString(path);
  }
}
