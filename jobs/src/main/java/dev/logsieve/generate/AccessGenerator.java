package dev.logsieve.generate;

import dev.logsieve.reader.records.Lines;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;

/**
 * One day of a web server's log, in time order: lines of about 350 bytes with 11 fields.
 *
 * @param broken the share of lines that are cut short
 * @param skew the share of lines that go to one URL on one host
 */
record AccessGenerator(double broken, double skew) implements Generator {
  private static final int HOSTS = 20;
  private static final long FIRST_MILLISECOND = 1_798_588_800_000L;
  private static final List<String> METHODS = List.of("GET", "POST", "HEAD", "PUT");
  private static final List<String> STATUSES = List.of("200", "304", "302", "404", "500", "503");
  private static final List<String> AGENTS =
      List.of(
          "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 Chrome/140.0",
          "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) Safari/604.1",
          "Mozilla/5.0 (X11; Linux x86_64; rv:141.0) Gecko/20100101 Firefox/141.0",
          "curl/8.14.1");

  @Override
  public Lines file(int number, SplittableRandom random) {
    return (line, progress) -> {
      int start = line.length();
      boolean hot = random.nextDouble() < skew;
      String host = Vocabulary.host(hot ? 0 : random.nextInt(HOSTS));
      line.append("{\"time\":\"")
          .append(Instant.ofEpochMilli(FIRST_MILLISECOND + (long) (progress * 86_400_000)));
      line.append("\",\"request\":\"").append(HexFormat.of().toHexDigits(random.nextLong()));
      line.append("\",\"client\":\"10.")
          .append(random.nextInt(4))
          .append('.')
          .append(random.nextInt(256));
      line.append('.').append(random.nextInt(256));
      line.append("\",\"method\":\"").append(Vocabulary.favoured(METHODS, random));
      line.append("\",\"host\":\"")
          .append(host)
          .append("\",\"url\":\"https://")
          .append(host)
          .append('/');
      if (!hot) {
        Vocabulary.words(line, 1 + random.nextInt(3), '/', random);
        line.append("?page=").append(random.nextInt(100));
      }
      line.append("\",\"status\":").append(Vocabulary.favoured(STATUSES, random));
      line.append(",\"bytes\":").append(random.nextInt(200_000));
      line.append(",\"seconds\":").append((1 + random.nextInt(2000)) / 1000.0);
      line.append(",\"referrer\":\"https://")
          .append(Vocabulary.host(random.nextInt(HOSTS)))
          .append('/');
      Vocabulary.words(line, 2, '/', random);
      line.append("\",\"agent\":\"").append(Vocabulary.favoured(AGENTS, random)).append("\"}");
      if (random.nextDouble() < broken) {
        line.setLength(random.nextInt(start + 1, line.length()));
      }
    };
  }
}
