package dev.logsieve.intersect;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.Sandbox;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lists of hosts as they are published, and what counts as a title or a comment. */
@SuppressWarnings("StringConcatToTextBlock") // Escapes show each list's exact white space.
class BlockListsTest extends Sandbox {
  @BeforeEach
  void writeInput() throws IOException {
    writeJson(
        "in", "{'url':'http://x.a.test/'}", "{'url':'b.test'}", "{'url':'https://kept.test/'}");
  }

  private List<String> entries(String list, String... more) throws IOException {
    write("list", list);
    writeJson("none", "{'url':'none.invalid'}");
    assertThat(
            intersect(ArrayUtils.addAll(more, "--input=~/none", "--emit=unmatched-entries"))
                .succeeded()
                .out())
        .contains("Nothing matched");
    return lines("out");
  }

  private int count(String name) throws IOException {
    return read("out/_run.json").at("/list/" + name).asInt();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "# Title, with a comma\n"
            + "127.0.0.1 localhost\n"
            + "255.255.255.255 broadcasthost\n"
            + "::1\tlocalhost ip6-loopback\n"
            + "fe80::1%lo0 localhost\n"
            + "0.0.0.0 0.0.0.0\n\n"
            + "0.0.0.0 a.test\n"
            + "#0.0.0.0 kept.test\n"
            + ":: b.test#ads\n",
        "127.0.0.1\ta.test\r\n127.0.0.1\tb.test\t# a note\r\n",
        "0.0.0.0 a.test  b.test\n",
        "a.test # since May, at least\n  # kept.test\nb.test\t# \"new\n! end\n",
        "[Adblock Plus 2.0]\n! Title: mine\n||a.test^\n! ||kept.test^\n||b.test^\n",
        "Blocked hosts\n\nDomains\n*.a.test\n.b.test\n",
        "####\n"
            + "# A \"feed\n"
            + "# id,url,note\n"
            + "1,https://a.test/,x\n"
            + "# 2,kept.test was removed,\"y\n"
            + "#3,//b.test,z\n"
            + "#end\n",
        "rank,fqdn\n1,a.test\n2,b.test\n",
        "name\thostname\nads\t||a.test^\nmore\t||b.test^\n"
      })
  void everyFormBlocksTheSameHostsAndEveryLineIsCounted(String list) throws IOException {
    write("list", list);
    intersect("--match=domain", "--emit=unmatched-records").succeeded();
    assertRows("{'url':'https://kept.test/'}");
    assertThat(count("entries")).isEqualTo(2);
    assertThat(count("rows") + count("skipped") + count("blank")).isEqualTo(list.lines().count());
  }

  @Test
  void eachHostOfAHostsLineIsAnEntryUnderEveryMatch() throws IOException {
    assertThat(entries("# hosts\n0.0.0.0 a.test localhost B.test # two\n||c.test^ # three\n"))
        .containsExactlyInAnyOrder("a.test", "B.test", "||c.test^");
    assertThat(List.of(count("accepted"), count("skipped"))).containsExactly(2, 1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "*.xyz",
        "cn",
        "db01",
        "[::1]",
        "2001:db8::1",
        "भारत.test",
        "Blocklist",
        "https://a.test/x y"
      })
  void noFirstEntryIsTakenForATitle(String first) throws IOException {
    String rest = "\nb.test\nc.test\nd.test\nlink\n";
    for (String match : List.of("exact", "domain")) {
      assertThat(entries(first + rest, "--match=" + match)).contains(first, "link").hasSize(5);
    }
    assertThat(entries((first + rest).replaceAll("(?m)^(?=.)", "n\t"), "--match=domain"))
        .hasSize(5);
  }

  @Test
  void norAreHundredsOfThem() throws IOException {
    String hosts =
        IntStream.range(0, 900)
            .mapToObj(n -> "h" + n + (n < 400 ? "\n" : ".test\n"))
            .collect(joining());
    assertThat(entries("host\n" + hosts + "# end", "--match=host")).hasSize(900);
    assertThat(entries(("host\n" + hosts).replaceAll("(?m)^(?=.)", "n\t"), "--match=host"))
        .hasSize(900);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Some Bot 1.0\nOther Bot # 2\n",
        "Mozilla/5.0 (X11; Linux) (KHTML, like Gecko)\n"
            + "Mozilla/5.0 (Mac; Intel) (KHTML, like Gecko)\n",
        "#spark\n#logs\nnode.js\n!important\n",
        "# one\n# two\n"
      })
  void aListOfOtherTextLosesNothing(String list) throws IOException {
    assertThat(entries(list)).containsExactlyInAnyOrderElementsOf(list.lines().toList());
  }

  @Test
  void theSummaryQuotesWhatItSkipped() throws IOException {
    write("list", "Blocked in May\n# by ops\n\nURLs\nb.test\n");
    assertThat(intersect().succeeded().out())
        .contains("one column (URLs); skipped at the top: \"Blocked in May\"");
    assertThat(List.of(count("accepted"), count("skipped"), count("blank")))
        .containsExactly(1, 3, 1);
  }

  @Test
  void whatCouldNeverMatchIsARejectWithALimitOfItsOwn() throws IOException {
    List<String> rules =
        List.of(
            "kept.test##div > a",
            "@@||kept.test^",
            "||kept.test^$third-party",
            "||kept.test/ads^",
            "kept.test#@#.ad",
            "kept.test#?#p",
            "kept.test,b.test##.ad",
            ".test/ads/",
            "/banner/*",
            "10.0.0.1 kept.test",
            "0.0.0.0 kept.test a,b");
    write("list", String.join("\n", rules) + "\n||a.test^\nb.test\n");
    intersect("--match=domain").failed(3, "list:1: malformed", "intersect.list.max-rejected");
    intersect("--match=domain", ANY, "--set=intersect.list.max-rejected=10").failed(3, "list:1");
    intersect("--match=domain", "--set=intersect.list.max-rejected=11").succeeded();
    assertThat(rejects("raw")).isEqualTo(rules);
    assertThat(lines("out")).containsExactlyInAnyOrder("http://x.a.test/", "b.test");
  }

  @Test
  void aQuotedCellOfATabFileMayHoldATab() throws IOException {
    assertThat(entries("name\turl\tsize\n\"two\twords\"\ta.test\t1\n\"big\tb.test\t9\"\n"))
        .containsExactlyInAnyOrder("two words\ta.test\t1", "\"big\tb.test\t9\"");
  }

  @Test
  void onlyTheCellsThatAreReadMustBeValid() throws IOException {
    write("list", "# 注释\n性能\tb.test\n".getBytes("GBK"));
    intersect().succeeded();
    assertThat(lines("out")).containsExactly("b.test");
    intersect("--emit=entries").failed(3, "list:2: not_utf8", "intersect.list.encoding");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "10.0.0.1 a.test\n0.0.0.0 b.test\n",
        "a.test ; SBL1\nb.test\n",
        "b.test\n10.0.0.0/8\n",
        "b.test\n2001:db8::/32\n",
        "||b.test^\n-ad-300x250.\n",
        "name,link\nA,not yet\nB,https://b.test/\nC,https://c.test/\n"
      })
  void anEntryInAFormThatIsNotReadIsRejectedAndNeverSkipped(String list) throws IOException {
    write("list", list);
    intersect("--match=domain", "--set=intersect.list.max-rejected=1").succeeded();
    assertThat(count("rejected")).isEqualTo(1);
    assertThat(lines("out")).containsExactly("b.test");
  }

  @Test
  void aColumnOfDomainsBesideOneOfLinksNeedsChoosing() throws IOException {
    write(
        "list",
        "Domain,Notes\n"
            + "b.test,see the report\n"
            + "c.test,https://kept.test/1\n"
            + "d.test,https://kept.test/2\n");
    intersect("--match=domain").failed(3, "1: Domain, 2: Notes", "--list-column");
    intersect("--match=domain", "--list-column=domain").succeeded();
    assertThat(lines("out")).containsExactly("b.test");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "198.51.100.0/24",
        "198.51.100.9/32",
        "198.51.100.0/255.255.255.0",
        "198.51.100.1 - 198.51.100.20",
        "2001:db8::/32",
        "2001:db8:0:0:0:0:0:0/48"
      })
  void aRangeOfAddressesStopsARunThatChoseNoMatch(String range) throws IOException {
    writeJson("in", "{'url':'192.0.2.7'}", "{'url':'198.51.100.9'}");
    write("list", "192.0.2.7\n" + range + "\n");
    intersect(ANY).failed(3, range, "--match");
    intersect("--match=exact").succeeded();
    assertThat(lines("out")).containsExactly("192.0.2.7");
  }
}
