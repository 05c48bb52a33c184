package dev.logsieve.intersect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.Sandbox;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lists as people save them. One reader serves every strategy. */
class ListFilesTest extends Sandbox {
  @BeforeEach
  void writeInput() throws IOException {
    write("in", pages(1, "2,3", 2, 4));
  }

  /** In a template, % stands for the start of a URL. */
  private void list(String template) throws IOException {
    write("list", template.replace("%", url("")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a\t%1\nb\t%2,3",
        "\ufeffSite\t Url\r\n\r\na\t\u00a0%1 \r\n\t\r\nb\t%2,3\t\t\r\n",
        "a\t%1\rb\t%2,3\r",
        "\"a\t%1\n5\" disk\t\"%2,3\"\n",
        "Exported today\nby ops\nfor review\n\nsite\tlink\na\t%1\nb\t%2,3\n",
        "url,note\n%1,\"say \"\"hi\"\",\r\nagain\\\"\n \"%2,3\" ,9\" nail\n,\n",
        "sep=;\nWert;Link\n1,5;%1\n2,5;%2,3\n",
        "Link;Wert\n%1;1,5\n%2,3;2,5\n",
        "URL, reviewed\nSource,%4\n\nowner,rank,url\nops,1,%1\nops,2,\"%2,3\"\n",
        "site.test,%1\nsite.test,\"%2,3\"\n",
        "1,%1\n2,\"%2,3\"\n",
        "%1\n%2,3\n",
        "URL\n%2,3\n%2,3\n%1\n",
        "\"%2,3\"\n%1\n",
        "\"%2,3\",7\n\"%1\",8\n"
      })
  void findsTheUrls(String template) throws IOException {
    list(template);
    intersect().succeeded();
    assertKeys(1, "2,3");
  }

  @Test
  void judgesEachFileAndSaysHow() throws IOException {
    write("list/a.tsv.gz", gzip(listOf(1)));
    write("list/b.csv", "title\n\nurl;n\n" + url(2) + ";1\n");
    write("list/empty.csv", "");
    assertThat(intersect().succeeded().out())
        .contains(
            "a.tsv.gz: tab-separated, URLs in column 2\n",
            "b.csv: semicolon-separated, URLs in column 1 (url); skipped at the top: \"title\"");
    assertKeys(1, 2);
  }

  @Test
  void asksWhereTheColumnIsInDoubt() throws IOException {
    list("old,new\n%1,%2\n");
    intersect().failed(3, "1: old, 2: new", "--list-column");
    intersect("--list-column=next").failed(3, "no column headed next");
    intersect("--list-column=3").failed(3, "no column 3");
    for (String column : List.of("NEW", "2")) {
      intersect("--list-column=" + column).succeeded();
      assertKeys(2);
    }
  }

  @Test
  void asksWhetherCommasSeparate() throws IOException {
    list("%2,3\n%1,0\n");
    intersect().failed(3, "intersect.list.separator");
    intersect("--set=intersect.list.separator=none").succeeded();
    assertKeys("2,3");
    intersect("--list-column=1").succeeded();
    assertKeys(1, 2);
  }

  @Test
  void rejectsRowsThatDoNotFit() throws IOException {
    list("n,url\na,%1\nlonely\nb,%2,3\n\"c\"d,%4\n");
    intersect().failed(3, "list:3", "list:4", "list:5");
    intersect("--max-rejected=3").succeeded();
    assertKeys(1);
    assertThat(rejects("raw")).startsWith("lonely").hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"n,url\na,%1\n\"b,%2\nc,%4\n", "n,url\na,%1\n\"b,%2\n\"c\",%4\n"})
  void anOpenQuoteFailsTheRun(String template) throws IOException {
    list(template);
    intersect(ANY).failed(3, "list:3", "quote");
  }

  @Test
  void anEntryIsOneLine() throws IOException {
    list("note,url\n\"two\r\nlines\",%1\n");
    intersect("--emit=entries").succeeded();
    assertThat(lines("out")).containsExactly("two lines\t" + url(1));
  }

  @ParameterizedTest
  @ValueSource(strings = {"GBK", "Shift_JIS", "UTF-16"})
  void otherEncodingsMustBeNamed(String encoding) throws IOException {
    write("in", pages("表"));
    write("list", ("日本\t" + url("表") + "\r\n").getBytes(encoding));
    intersect().failed(3, "UTF-8", "intersect.list.encoding");
    intersect("--set=intersect.list.encoding=" + encoding).succeeded();
    assertKeys("表");
  }

  @Test
  void rowsAndRejectsDoNotDependOnWhereSplitsEnd() throws IOException {
    Random random = new Random(2);
    List<String> rows =
        List.of("名\t%", "\"open\t %", "short", "", "a\tb\tc", "none\t", "x".repeat(400));
    StringBuilder text = new StringBuilder("a title\nname\turl\n");
    for (int row = 0; row < 150; row++) {
      text.append(rows.get(random.nextInt(rows.size())).replace("%", url("x" + row)));
      text.append(List.of("\n", "\r\n", "\r").get(random.nextInt(3)));
    }
    write("list", text.toString());
    Set<List<Object>> readings = new HashSet<>();
    for (String size : List.of("1m", "97", "301")) {
      intersect(
              ANY,
              "--emit=unmatched-entries",
              "--set=input.max-line=150",
              "--set=input.split-size=" + size)
          .succeeded();
      assertThat(lines("out")).hasSize(StringUtils.countMatches(text, "https"));
      readings.add(
          List.of(Set.copyOf(lines("out")), rejects("offset"), read("out/_run.json").get("list")));
    }
    assertThat(readings).hasSize(1);
  }
}
