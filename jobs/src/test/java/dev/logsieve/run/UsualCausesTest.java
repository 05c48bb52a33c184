package dev.logsieve.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.Sandbox;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class UsualCausesTest extends Sandbox {
  static Stream<Arguments> files() throws IOException {
    return Stream.of(
        Arguments.of(json("[{'url':'a'},{'url':'b'}]").getBytes(UTF_8), "one JSON array"),
        Arguments.of(json("[\n  {\n    'url': 'a'\n  }\n]").getBytes(UTF_8), "one JSON array"),
        Arguments.of(json("{\n  'url': 'a'\n}").getBytes(UTF_8), "pretty-printed"),
        Arguments.of(json("{'url':'\\x22'}").getBytes(UTF_8), "escape=json"),
        Arguments.of(pages(1).getBytes(StandardCharsets.UTF_16LE), "UTF-16"),
        Arguments.of(pages(1).getBytes(StandardCharsets.UTF_16), "UTF-16"),
        Arguments.of(pages("é").getBytes(ISO_8859_1), "another encoding"),
        Arguments.of("7z\u00bc\u00af\0\0".getBytes(ISO_8859_1), "a 7z archive"),
        Arguments.of(json("{'Url':'a'}").getBytes(UTF_8), "but Url appears"),
        Arguments.of(json("{'link':'a','a.b':1}").getBytes(UTF_8), "`a.b`, link"),
        Arguments.of(json("{'url':null}").getBytes(UTF_8), "No record has a value for the key url"),
        Arguments.of("\n".getBytes(UTF_8), "has no record"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("files")
  void namesTheCause(byte[] content, String cause) throws IOException {
    write("in", content);
    write("list", listOf(1));
    intersect().failed(3, cause);
    assertThat(folder.resolve("out")).doesNotExist();
  }

  @Test
  void namesAPathThatMatchesNothing() {
    intersect("--input=~/day-*.log").failed(3, "day-*.log", "--input or input.path");
  }
}
