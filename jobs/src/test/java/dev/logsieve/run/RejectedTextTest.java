package dev.logsieve.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.EveryStrategy;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RejectedTextTest extends EveryStrategy {
  private static final String WITHOUT = "--set=input.keep-rejected-text=false";

  @BeforeEach
  void writeInputs() throws IOException {
    writeJson(
        "in",
        "{'n':'secret','secret key':1,'later':1,'url':'secret.test'}",
        "{'n':1,'later':1,'url':'a.test'}",
        "{'t':'2026-12-31 10:00:00 secre'}",
        "{'m':{'secret':'secret'}}",
        "secret",
        "{'secret':'" + "secret".repeat(20) + "'}");
    write("list", "a.test\nb.test\nc.test\n||secret^$secret\n");
  }

  private Ran ingest(String limit) {
    return typed(
        "ingest",
        "n INT, url STRING, t TIMESTAMP, m MAP<STRING, INT>",
        limit,
        WITHOUT,
        "--set=input.max-line=100");
  }

  private void assertNothingQuotes(Ran ran) throws IOException {
    assertThat(ran.out() + ran.err()).doesNotContain("secre");
    for (Path file : files("", "")) {
      if (!file.getParent().equals(folder)) {
        assertThat(file).content().doesNotContain("secre");
      }
    }
  }

  @Test
  void aRejectKeepsOnlyItsPlaceItsReasonAndItsField() throws IOException {
    Ran ran = ingest(ANY).succeeded();
    assertNothingQuotes(ran);
    assertThat(ran.out()).contains("without their text", "in:1: wrong_type: n (INT)");
    assertThat(rejects("reason"))
        .containsExactly("wrong_type", "wrong_type", "wrong_type", "malformed", "too_long");
    assertThat(rejects("detail")).containsExactly("n (INT)", "t (TIMESTAMP)", "m[] (INT)", "", "");
    assertThat(rejects("offset")).startsWith("0", "93");
    assertThat(read("out/_run.json").get("fields_not_in_schema")).hasToString("[\"later\"]");
  }

  @Test
  void aFailureQuotesNothingEither() throws IOException {
    Ran ran = ingest("--max-rejected=0");
    ran.failed(3, "in:5: malformed");
    assertThat(folder.resolve(".logsieve/out/failed.json")).exists();
    assertNothingQuotes(ran);
  }

  @Test
  void itHoldsForTheList() throws IOException {
    assertNothingQuotes(intersect(ANY, WITHOUT, "--match=host").succeeded());
    assertThat(files("out", "list-")).hasSize(1);
  }
}
