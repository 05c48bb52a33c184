package dev.logsieve.pipeline.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.logsieve.reader.error.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsLoaderTest {
  private static final SettingGroup GROUP = new SettingGroup();
  private static final Setting<Boolean> SWITCH = GROUP.toggle("switch").leavesResultAlone();
  private static final Setting<Integer> SIZE =
      GROUP
          .one("size", text -> Values.whole(text, 1, 9))
          .check((size, others) -> assertThat(others.get(SWITCH)).isNotNull())
          .flag("--size", "N", "")
          .shapesResult(String::valueOf);

  static {
    Stream.of("date", "input.path")
        .forEach(key -> GROUP.custom(key, (texts, others) -> texts).leavesResultAlone());
    Stream.of("a", "b", "c", "d")
        .forEach(key -> GROUP.one(key, Function.identity()).byDefault("0").leavesResultAlone());
  }

  @TempDir private Path folder;

  private Settings load(String file, List<String> set, Map<String, List<String>> flags)
      throws IOException {
    return SettingsLoader.load(
        GROUP.settings(),
        Files.writeString(folder.resolve("job.conf"), file).toString(),
        set,
        flags);
  }

  @Test
  void flagBeatsSetBeatsFileBeatsDefault() throws IOException {
    Files.writeString(folder.resolve("base.conf"), "b = file, c = file");
    Settings settings =
        load(
            "\ufeffinclude \"base.conf\"\r\na = file",
            List.of("a=set", "b=x:${date} #\"="),
            Map.of("a", List.of("flag")));
    settings.check(List.of());
    assertThat(settings.shown())
        .isEqualTo(
            Map.of("a", "flag", "b", "x:${date} #\"=", "c", "file", "d", "0", "switch", "false"));
  }

  @Test
  void theDateComesFromTheFlagAlone() throws IOException {
    String file = "a = \"dt=\"${date}, input.path = [\"x/${date}\", y]";
    Settings dated = load(file, List.of(), Map.of("date", List.of("2026-01-02")));
    assertThat(dated.shown())
        .containsEntry("a", "dt=2026-01-02")
        .containsEntry("input.path", "x/2026-01-02, y");
    assertThatThrownBy(() -> load(file, List.of(), Map.of()).check(GROUP.settings()))
        .hasMessageContainingAll("a: uses ${date}", "input.path: uses", "--date");
    assertThat(load(file, List.of(), Map.of()).mistakes(List.of(SWITCH))).isEmpty();
  }

  @Test
  void reportsAllMistakesTogether() throws IOException {
    Settings settings = load("input.pth = x, switch = maybe", List.of("oops"), Map.of());
    assertThatThrownBy(() -> settings.check(GROUP.settings()))
        .hasMessageContainingAll(
            "did you mean input.path?",
            "oops is not KEY=VALUE",
            "size: is missing or empty; give --size",
            "'maybe' is not true or false");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "spark { speculation = true, speculation.quantile = 0.9 }",
        "spark.speculation.quantile = 0.9 # {\nspark\n{\n speculation: true }",
        "{ a = [1, {b = 2}], spark { speculation { quantile = 0.9 }, speculation = true } }"
      })
  void reportsSparkKeysThatHoconWouldDrop(String file) throws IOException {
    assertThatThrownBy(() -> load(file, List.of(), Map.of()).check(List.of()))
        .hasMessageContaining("spark { \"speculation.quantile\" = ... }");
  }

  @Test
  void keepsSuchKeysWhenQuotedOrSet() throws IOException {
    Settings settings =
        load(
            "spark { speculation = true, \"speculation.quantile\" = 0.90 }",
            List.of("spark.speculation.multiplier=2"),
            Map.of());
    settings.check(List.of());
    assertThat(settings.spark())
        .isEqualTo(
            Map.of(
                "spark.speculation",
                "true",
                "spark.speculation.quantile",
                "0.90",
                "spark.speculation.multiplier",
                "2"));
  }

  @Test
  void neverShowsASecret() throws IOException {
    List<String> set =
        List.of(
            "spark.hadoop.fs.s3a.access.key=s3same",
            "spark.ssl.keyPassword=s3same",
            "spark.executorEnv.API_TOKEN=s3same",
            "spark.driver.extraJavaOptions=-Dx=1 -Ddb.password=s3same",
            "input.path=ftp://ann:s3same@host/logs");
    assertThat(load("", set, Map.of()).shown().toString())
        .doesNotContain("s3same")
        .contains("***@host/logs");
    assertThatThrownBy(() -> load("\nspark.password = s3same!@", List.of(), Map.of()))
        .hasMessageContaining("job.conf:2")
        .hasMessageNotContaining("s3same");
  }

  @Test
  void aMistakeIsReportedOnceAndNoValueIsMadeUp() throws IOException {
    Settings settings = load("switch = maybe, size = 03", List.of(), Map.of());
    assertThat(settings.mistakes(GROUP.settings()))
        .singleElement()
        .asString()
        .startsWith("switch:");
    assertThat(settings.find(SIZE)).isEmpty();
    assertThat(settings.with(Map.of("switch", List.of("on"))).identity(GROUP.settings()))
        .isEqualTo(Map.of("size", "3"));
  }
}
