package dev.logsieve.reader.error;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessagesTest {
  @ParameterizedTest
  @CsvSource({
    "URL,url",
    "stauts,status",
    "berlin,Europe/Berlin",
    "path,input.path",
    "page_url,url"
  })
  void suggestsTheNearestChoice(String typed, String meant) {
    assertThat(
            Messages.suggestion(
                typed, List.of("url", "status", "Europe/Berlin", "input.path", "bath")))
        .isEqualTo("; did you mean " + meant + "?");
  }

  @Test
  void suggestsNothingThatIsUnlikeWhatWasTyped() {
    assertThat(Messages.suggestion("nope", List.of("url", "status"))).isEmpty();
    assertThat(Messages.suggestionOrStop("nope", List.of("url", "status"))).isEqualTo(".");
  }
}
