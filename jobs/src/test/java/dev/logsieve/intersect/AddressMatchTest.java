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
}
