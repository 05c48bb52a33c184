package dev.logsieve.intersect.keys;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.pipeline.json.Slice;
import dev.logsieve.pipeline.url.UrlParts;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProbesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      textBlock =
          """
          LOOSE > HTTPS://WWW.Example.test:443/A//#x > example.test/A
          LOOSE > example.test:80/a/?q=/#x > example.test/a?q=/
          LOOSE > //example.test:8080 > example.test:8080
          LOOSE > FTP://Example.test/ > ftp://example.test
          LOOSE > http://Ann@Example.test/ > Ann@example.test
          LOOSE > /a/?next=http://b.test > /a?next=http://b.test
          LOOSE > / > /
          HOST > http://ann:pw@WWW.BÜCHER.test.:81/x y > bücher.test
          HOST > example.test?u=http://other.test > example.test
          HOST > http://[2001:DB8::1]:80/ > [2001:db8::1]
          HOST > www.test > www.test
          HOST > /a/b >
          HOST > mailto:ann@example.test >
          HOST > not a url >
          HOST > - >
          DOMAIN > https://a.b.example.test/ > a.b.example.test b.example.test example.test test
          DOMAIN > *.example.test > example.test test
          DOMAIN > http://192.0.2.1/ > 192.0.2.1
          """)
  void probes(Match match, String url, String expected) {
    Probes probes = new Probes(match);
    List<String> found = new ArrayList<>();
    for (Slice probe = probes.of(Slice.of(url));
        probe != null;
        probe = probes.advance(probe) ? probe : null) {
      found.add(probe.toString());
    }
    assertThat(String.join(" ", found)).isEqualTo(Objects.toString(expected, ""));
  }

  @ParameterizedTest
  @CsvSource({
    "http://a.test/x y|z?q#f, /x y|z",
    "/only?q=1, /only",
    "a.test/b, /b",
    "http://a.test, ''"
  })
  void paths(String url, String expected) {
    assertThat(new UrlParts().path(Slice.of(url))).hasToString(expected);
  }
}
