package dev.logsieve.intersect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.EveryStrategy;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.commons.collections4.ListUtils;
import org.junit.jupiter.api.Test;

class AddressMatchTest extends EveryStrategy {
  private void writeKeys(List<String> keys) throws IOException {
    writeJson("in", keys.stream().map(key -> "{'url':'" + key + "'}").toArray(String[]::new));
  }

  @Test
  void comparesByValueWithOrWithoutAPort() throws IOException {
    List<String> hits =
        List.of(
            "192.0.2.7",
            "198.51.100.200:443",
            "::ffff:198.51.100.129",
            "[2001:DB8:0::1]:8080",
            "2001:db8::443",
            "203.0.113.9",
            "fe80:0:0:0:0:0:0:1");
    writeKeys(
        ListUtils.union(
            hits,
            List.of(
                "198.51.100.127",
                "192.0.2.70",
                "2001:db9::1",
                "::c000:207",
                "-",
                "host.test",
                "192.0.2")));
    write(
        "list",
"""
# A feed
fe80:0:0:0:0:0:0:1
192.0.2.7
198.51.100.130/25 # with host bits
2001:db8::/32
::ffff:203.0.113.0/120
10.0.0.0/8
""");
    intersect("--match=address").succeeded();
    assertThat(lines("out")).containsExactlyInAnyOrderElementsOf(hits);
    intersect("--match=address", "--emit=unmatched-entries").succeeded();
    assertThat(lines("out")).containsExactly("10.0.0.0/8");
  }

  @Test
  void rejectsAnEntryThatIsNoRangeAndFindsTheColumnOfAFeed() throws IOException {
    writeKeys(List.of("10.1.2.3"));
    write("list", "10.0.0.0/8\n10.0.0.0/33\n10.0.0.1-10.0.0.9\nshop.test\n10.0.0.0/\n");
    intersect("--match=address", ANY).succeeded();
    assertThat(rejects("raw")).hasSize(4);
    write("list", "; A drop list\n10.0.0.0/8 ; SBL1\n192.0.2.0/24 ; SBL2\n");
    intersect("--match=address").succeeded();
    assertThat(lines("out")).containsExactly("10.1.2.3");
  }

  /** The oracle compares the leading bits of numbers. */
  @Test
  void countsWhatRandomRangesOfEveryLengthCover() throws IOException {
    Random random = new Random(1);
    List<InetAddress> addresses = new ArrayList<>();
    for (int count = 0; count < 400; count++) {
      byte[] bytes = new byte[random.nextBoolean() ? 4 : 16];
      Arrays.fill(bytes, (byte) 0xa5);
      bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(8));
      addresses.add(InetAddress.getByAddress(bytes));
    }
    writeKeys(addresses.stream().map(InetAddress::getHostAddress).toList());
    Map<String, Long> expected = new TreeMap<>();
    for (InetAddress base : addresses) {
      int bits = 8 * base.getAddress().length;
      int free = random.nextInt(bits + 1);
      Function<InetAddress, BigInteger> prefix =
          address -> new BigInteger(1, address.getAddress()).shiftRight(free);
      expected.put(
          base.getHostAddress() + "/" + (bits - free),
          addresses.stream()
              .filter(
                  other ->
                      other.getClass() == base.getClass()
                          && prefix.apply(other).equals(prefix.apply(base)))
              .count());
    }
    write("list", String.join("\n", expected.keySet()));
    intersect("--match=address", "--emit=entry-counts", "--format=jsonl").succeeded();
    assertRows(
        expected.entrySet().stream()
            .map(
                entry ->
                    "{'list':'"
                        + folder
                        + "/list','entry':'"
                        + entry.getKey()
                        + "','records':"
                        + entry.getValue()
                        + "}")
            .toArray(String[]::new));
    intersect("--match=address", "--emit=records").succeeded();
    assertThat(lines("out")).hasSize(400);
  }

  @Test
  void findsTheColumnOfAddressesBesideOneOfLinks() throws IOException {
    writeKeys(List.of("192.0.2.7", "10.1.1.1", "11.1.1.1"));
    write(
        "list",
        """
        first_seen,dst_ip,url
        2026-12-01,192.0.2.7,https://report.test/1
        2026-12-02,10.0.0.0/8,https://report.test/2
        """);
    intersect("--match=address").succeeded();
    assertThat(lines("out")).containsExactlyInAnyOrder("192.0.2.7", "10.1.1.1");
  }

  @Test
  void aChainMatchesByAnyAddressAndOtherKeysAreCounted() throws IOException {
    writeKeys(
        List.of(
            "10.0.0.1, 203.0.113.8",
            "10.0.0.1,\\t203.0.113.8,203.0.113.9:80",
            "unknown, 10.0.0.1",
            "unknown",
            "-"));
    write("list", "cidr\n203.0.113.0/24\n");
    for (String filter : List.of("--set=intersect.filter=on", "--set=intersect.filter=off")) {
      assertThat(
              intersect("--match=address", "--emit=entry-counts", "--format=jsonl", filter)
                  .succeeded()
                  .out())
          .contains("no IP address, and match nothing: 2. One is \"unknown\"");
      assertThat(lines("out")).singleElement().asString().endsWith("\"records\":2}");
    }
    intersect("--match=address", "--emit=unmatched-records").succeeded();
    assertThat(lines("out")).hasSize(3);
  }

  @Test
  void everySpellingOfAnAddressMatchesTheSameEntries() throws IOException {
    List<List<String>> addresses =
        List.of(
            List.of("64:ff9b::192.0.2.1", "64:FF9B::c000:201", "[64:ff9b:0:0:0:0:192.0.2.1]:443"),
            List.of("::192.0.2.1", "::c000:201", "0:0:0:0:0:0:c000:0201"),
            List.of("0:0:0:0:0:ffff:192.0.2.1", "::ffff:c000:201", "192.0.2.1"),
            List.of("1:2:3:4:5:6:7::", "1:2:3:4:5:6:7:0", "1:2:3:4:5:6:0.7.0.0%eth0"),
            List.of("::2:3:4:5:6:7:8", "0:2:3:4:5:6:7:8"));
    writeKeys(addresses.stream().flatMap(List::stream).toList());
    for (List<String> spellings : addresses) {
      write("list", "ip\n" + spellings.get(0));
      intersect("--match=address").succeeded();
      assertThat(lines("out")).containsExactlyInAnyOrderElementsOf(spellings);
    }
  }

  @Test
  void rangesInTwoColumnsAreNeverReadAsSingleAddresses() throws IOException {
    writeKeys(List.of("203.0.113.7"));
    for (String list :
        List.of(
            "network,prefix_length\n203.0.113.7,24",
            "203.0.113.0\t24",
            "203.0.113.1;24.0",
            "start,count\n203.0.113.0,256",
            "ip,value\n203.0.113.0,128",
            "von;bis\n203.0.113.1;203.0.113.50",
            "network,prefix_length\n203.0.113.7,24\n192.0.2.1,NULL\n192.0.2.2,NULL",
            "Netz;Maske\n203.0.113.0;24",
            "IP1,IP2\n203.0.113.0,203.0.113.255",
            "ip,notation\n203.0.113.7,/24",
            "Starting IP,Ending IP\n203.0.113.5,203.0.113.9",
            "ip_from,ip_to\n192.0.2.1,\n192.0.2.2,\n203.0.113.0,203.0.113.255",
            "203.0.113.0;255.255.255.0",
            "first,last\n203.0.113.5,203.0.113.9")) {
      write("list", list);
      intersect("--match=address").failed(3, "columns 1 and 2", "203.0.113.0/24");
      intersect("--list-column=1").failed(3, "columns 1 and 2");
    }
    for (String list :
        List.of(
            "203.0.113.7\t9\n192.0.2.1\t3",
            "src,last_hop\n203.0.113.7,203.0.113.9",
            "ip-address,prevalence\n203.0.113.7,24",
            "ip,last\n203.0.113.7,20261230",
            "ip,score\n203.0.113.7,32",
            "ip.src\n203.0.113.7")) {
      write("list", list);
      intersect("--match=address", "--list-column=1").succeeded();
      assertThat(lines("out")).containsExactly("203.0.113.7");
    }
  }

  @Test
  void aJsonListIsRefusedWithItsConversion() throws IOException {
    writeKeys(List.of("203.0.113.7"));
    writeJson(
        "list",
        "{'syncToken':'1',",
        "'prefixes':[{'ip_prefix':'203.0.113.0/24'}],'v-6':['2001:db8::/32']}");
    intersect("--match=address")
        .failed(3, "jq -r '.prefixes[]?.ip_prefix, .\"v-6\"[]? | strings' '" + folder + "/list'");
    writeJson("list", "[{'network':'203.0.113.0','length':24}]");
    intersect("--match=address").failed(3, "lie in two fields");
    writeJson("list", "{'203.0.113.0/24':{'a':1}}");
    intersect("--match=address").failed(3, "(. | keys[])");
  }

  @Test
  void aFirstRowThatStartsWithAnAddressIsNoTitle() throws IOException {
    writeKeys(List.of("203.0.113.8"));
    write("list", "203.0.113.8, scanner\n192.0.2.1\n192.0.2.2\n");
    intersect("--match=address").failed(3, "list:1");
  }
}
