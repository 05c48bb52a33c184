package dev.logsieve.intersect.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JoinKeysTest {
  private static List<String> ofKey(Match match, String url) {
    List<String> found = new ArrayList<>();
    new JoinKeys(match).forEach(Slice.of(url), key -> found.add(key.toString()));
    return found;
  }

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
          LOOSE > http:/köln.test/é%c3%a9%2f%4?%zzé > xn--kln-sna.test/%C3%A9%C3%A9%2F%4?%zz%C3%A9
          HOST > http://ann:pw@WWW.BÜCHER.test.:81/x y > xn--bcher-kva.test
          HOST > http://faß。ｔｅｓｔ/ > xn--fa-hia.test
          HOST > example.test?u=http://other.test > example.test
          HOST > http://evil.test\\@good.test/ > evil.test
          HOST > https:\\/\\%65vil%2Etest > evil.test
          HOST > http://a%2Fb.test/ >
          HOST > http://a%.test/ >
          HOST > http://[2001:DB8:0::1]:80/ > [2001:db8:0:0:0:0:0:1]
          HOST > 2001:db8::1 > [2001:db8:0:0:0:0:0:1]
          HOST > ::ffff:192.0.2.1 > 192.0.2.1
          HOST > http://[example.test]/ >
          HOST > 10:30:00 >
          HOST > ftp:21 > ftp
          HOST > www.test > www.test
          HOST > /a/b >
          HOST > mailto:ann@example.test >
          HOST > not a url >
          HOST > - >
          DOMAIN > https://a.b.test/ > a.b.test b.test test www.a.b.test
          DOMAIN > http://a$b.test > a$b.test test www.a$b.test
          DOMAIN > db01 > db01
          DOMAIN > http://192.0.2.1/ > 192.0.2.1
          PREFIX > http://www.a.test/b/c/?d/e > a.test a.test/b a.test/b/c a.test/b/c?d/e
          PREFIX > http://a.test\\b > a.test a.test/b
          PREFIX > /b/c >
          """)
  void joinKeysOfARecordsKey(Match match, String url, String expected) {
    assertThat(String.join(" ", ofKey(match, url))).isEqualTo(Objects.toString(expected, ""));
  }

  @ParameterizedTest
  @CsvSource({
    "DOMAIN, *.Example.test, example.test",
    "DOMAIN, .xyz, xyz",
    "DOMAIN, www.a.test., www.a.test",
    "PREFIX, https://a.test/docs/*, a.test/docs",
    "PREFIX, a.test/*, a.test",
    "PREFIX, a.test/x?y=/*, a.test/x?y=/*"
  })
  void joinKeyOfAnEntry(Match match, String url, String expected) throws Rejection {
    assertThat(new JoinKeys(match).ofEntry(Slice.of(url))).hasToString(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "DOMAIN, ads*.test",
    "DOMAIN, a b.test",
    "DOMAIN, 'https://a.test,b'",
    "HOST, *.a.test",
    "PREFIX, /docs"
  })
  void anEntryThatCouldMatchNothingIsRejected(Match match, String url) {
    assertThatThrownBy(() -> new JoinKeys(match).ofEntry(Slice.of(url)))
        .hasMessageContaining("host");
  }

  @Test
  void over253BytesIsNoHost() {
    String longest = "a.".repeat(125) + "xyz";
    assertThat(ofKey(Match.HOST, longest + ".")).containsExactly(longest);
    for (String host : List.of("a" + longest, "é".repeat(1200), "a.".repeat(600_000) + "test")) {
      assertThat(ofKey(Match.DOMAIN, "http://" + host)).isEmpty();
    }
  }
}
