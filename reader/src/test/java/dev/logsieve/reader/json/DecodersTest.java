package dev.logsieve.reader.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Function;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class DecodersTest {
  private static String number(Random random) {
    String whole = new BigInteger(1 + random.nextInt(70), random).toString();
    String fraction =
        random.nextBoolean()
            ? ""
            : "." + "0".repeat(random.nextInt(3)) + new BigInteger(random.nextInt(50), random);
    return (random.nextBoolean() ? "-" : "")
        + whole
        + fraction
        + (random.nextInt(6) == 0 ? "e" + (random.nextInt(20) - 10) : "");
  }

  @Property(seed = "1", tries = 20_000)
  void floatingPointIsRoundedAsTheJdkRoundsIt(@ForAll long seed) throws Rejection {
    String text = number(new Random(seed));
    assertThat((Object) Numbers.parseDouble(Slice.of(text)))
        .as(text)
        .isEqualTo(Double.valueOf(text));
    assertThat((Object) Numbers.parseFloat(Slice.of(text))).as(text).isEqualTo(Float.valueOf(text));
  }

  @Property(seed = "2", tries = 20_000)
  void wholeNumbersAreExactOrRejected(@ForAll long seed) throws Rejection {
    String text = number(new Random(seed));
    long expected;
    try {
      expected = new BigDecimal(text).longValueExact();
    } catch (ArithmeticException misfit) {
      assertThatThrownBy(() -> Numbers.parseLong(Slice.of(text)))
          .as(text)
          .hasMessageMatching("is out of range|has a fraction.*");
      return;
    }
    assertThat(Numbers.parseLong(Slice.of(text))).isEqualTo(expected);
  }

  @Property(seed = "4", tries = 20_000)
  void aShortNumberIsReadAlikeWhateverFollowsIt(@ForAll long seed) throws Rejection {
    Random random = new Random(seed);
    StringBuilder line = new StringBuilder(random.nextBoolean() ? "-" : "");
    random
        .ints(20, 0, 43)
        .forEach(index -> line.append(("0123456789".repeat(4) + "/:é").charAt(index)));
    String text = line.substring(0, 1 + random.nextInt(10));
    Slice inLine = new Slice().set(line.toString().getBytes(UTF_8), 0, text.getBytes(UTF_8).length);
    if (text.matches("-?\\d+")) {
      assertThat(Numbers.parseLong(inLine)).isEqualTo(Long.parseLong(text));
    } else {
      assertThatThrownBy(() -> Numbers.parseLong(inLine)).as(text).hasMessage("is not a number");
    }
  }

  @Property(seed = "5", tries = 20_000)
  void aNumberThatFitsOneWordIsReadAsTheJdkReadsItAndAnyOtherIsLeft(@ForAll long seed) {
    Random random = new Random(seed);
    String text =
        List.of("", "", "", "-", "\"").get(random.nextInt(5))
            + new BigInteger(random.nextInt(30), random)
            + (random.nextBoolean() ? "" : ".0" + new BigInteger(random.nextInt(20), random))
            + (random.nextInt(8) == 0 ? "e1" : "");
    byte[] line = (text + ",1.5,1.5,").getBytes(UTF_8);
    boolean fits = text.length() <= 8;
    assertThat(Numbers.shortWhole(line, 0, text.length()))
        .as(text)
        .isEqualTo(fits && text.matches("\\d+") ? Long.parseLong(text) : -1);
    assertThat(Numbers.shortDouble(line, 0, text.length()))
        .as(text)
        .isEqualTo(fits && text.matches("[\\d.]+") ? Double.parseDouble(text) : -1);
  }

  @Example
  void hugeExponentsAndOddSpellingsAreRejected() {
    for (String text :
        List.of(
            "1e999999999",
            "1e-999999999",
            "1e99999999999",
            "0x10",
            "1d",
            "１",
            "1,000",
            "--1",
            ".",
            "9".repeat(100_000))) {
      assertThatThrownBy(() -> Numbers.parseDecimal(Slice.of(text), 38, 2))
          .isInstanceOf(Rejection.class);
    }
    assertThatThrownBy(() -> Numbers.parseFloat(Slice.of("1e39"))).hasMessage("is out of range");
  }

  @Property(seed = "3", tries = 2000)
  void everySpellingOfATimeGivesTheSameInstant(@ForAll long seed) throws Rejection {
    Random random = new Random(seed);
    Instant time =
        Instant.ofEpochSecond(
            random.nextLong(631_152_000, 4_102_444_800L), random.nextInt(1_000_000_000));
    OffsetDateTime local = time.atOffset(ZoneOffset.ofTotalSeconds(900 * random.nextInt(-48, 57)));
    long micros = time.getEpochSecond() * 1_000_000 + time.get(ChronoField.MICRO_OF_SECOND);
    Function<String, String> as =
        pattern -> DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH).format(local);
    BigDecimal seconds = BigDecimal.valueOf(micros, 6);
    Timestamps parser = new TimeFormat(local.getOffset(), null).parser();
    for (String text :
        List.of(
            time.toString(),
            local.toString(),
            as.apply("yyyy-MM-dd HH:mm:ss.SSSSSSSSSxx"),
            as.apply("yyyy-MM-dd HH:mm:ss,SSSSSS"),
            seconds.toPlainString(),
            seconds.movePointRight(3).toPlainString(),
            micros + "e-6",
            micros + "",
            micros + "999")) {
      assertThat(parser.parseMicros(Slice.of(text))).as(text).isEqualTo(micros);
    }
    assertThat(parser.parseMicros(Slice.of(as.apply("dd/MMM/yyyy:HH:mm:ss xx"))))
        .isEqualTo(time.getEpochSecond() * 1_000_000);
  }

  @Example
  void impossibleTimesAreRejected() {
    for (String text :
        List.of(
            "2027-02-29T00:00:00Z",
            "2026-13-01 00:00",
            "2026-01-01T24:00:00",
            "2026-01-01T10",
            "2026-01-01T10:00:00+25:00",
            "2026-01-01T10:00:00Zulu",
            "31/Foo/2026:10:00:00",
            "0",
            "-1798689906",
            "20261231100000",
            "1e400",
            "true",
            "9".repeat(30))) {
      assertThatThrownBy(() -> TimeFormat.UTC.parser().parseMicros(Slice.of(text)))
          .as(text)
          .isInstanceOf(Rejection.class);
    }
  }

  @Example
  void aPatternReplacesTheBuiltInForms() throws Rejection {
    Timestamps parser = new TimeFormat(ZoneId.of("Europe/Berlin"), "dd.MM.yyyy HH:mm").parser();
    assertThat(parser.parseMicros(Slice.of("01.07.2026 14:30")))
        .isEqualTo(Instant.parse("2026-07-01T12:30:00Z").toEpochMilli() * 1000);
    assertThatThrownBy(() -> parser.parseMicros(Slice.of("31.06.2026 14:30")))
        .hasMessageContaining("timestamp format");
    assertThatThrownBy(() -> parser.parseMicros(Slice.of("2026-07-01T12:30:00Z")))
        .hasMessageContaining("timestamp format");
    assertThatThrownBy(() -> TimeFormat.checkPattern("yyyy-MM-dd hh:mm"))
        .hasMessageContaining("whole date and time");
  }
}
