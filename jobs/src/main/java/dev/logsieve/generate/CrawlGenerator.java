package dev.logsieve.generate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.logsieve.pipeline.output.folder.FolderStaging;
import dev.logsieve.reader.records.Lines;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.fs.Path;

/** Crawled pages of about 1 KB with 20 fields, and a list of which half was crawled. */
final class CrawlGenerator implements Generator {
  private static final int LIST_SHARE = 200;
  private static final int HOSTS = 5000;
  private static final long FIRST_SECOND = 1_798_588_800;
  private static final List<String> CHINESE = List.of("今日新闻", "天气预报", "数据处理", "城市交通", "科学技术");
  private static final List<String> STATUSES = List.of("200", "301", "404", "500");
  private static final List<String> LANGUAGES = List.of("en", "zh", "de", "fr");

  private final long seed;

  /** How many different pages each file has. */
  private final long[] pages;

  CrawlGenerator(long seed, int files) {
    this.seed = seed;
    this.pages = new long[files];
  }

  @Override
  public Lines file(int number, SplittableRandom random) {
    MessageDigest md5 = DigestUtils.getMd5Digest();
    return (line, progress) -> {
      boolean repeat = pages[number] > 0 && random.nextInt(10) == 0;
      String url = url(number, repeat ? random.nextLong(pages[number]) : pages[number]++);
      line.append("{\"id\":\"").append(HexFormat.of().formatHex(md5.digest(url.getBytes(UTF_8))));
      line.append("\",\"url\":\"").append(url).append("\",\"title\":\"");
      Vocabulary.words(line, 3 + random.nextInt(5), ' ', random);
      line.append(' ').append(CHINESE.get(random.nextInt(CHINESE.size())));
      line.append("\",\"fetched\":\"")
          .append(Instant.ofEpochSecond(FIRST_SECOND + (long) (progress * 86_400)));
      line.append("\",\"status\":").append(Vocabulary.favoured(STATUSES, random));
      appendDetails(line, random);
    };
  }

  private static void appendDetails(StringBuilder line, SplittableRandom random) {
    line.append(",\"length\":").append(random.nextInt(500_000));
    line.append(",\"depth\":").append(random.nextInt(12));
    line.append(",\"score\":").append(random.nextInt(10_000) / 100.0);
    line.append(",\"links\":").append(random.nextInt(300));
    line.append(",\"language\":\"").append(Vocabulary.favoured(LANGUAGES, random));
    line.append("\",\"mime\":\"text\\/html\",\"charset\":\"utf-8\",\"indexed\":")
        .append(random.nextBoolean());
    line.append(",\"redirect\":null,\"author\":\"").append(Vocabulary.word(random));
    line.append("\",\"server\":{\"address\":\"192.0.2.").append(random.nextInt(256));
    line.append("\",\"software\":\"nginx\",\"millis\":").append(random.nextInt(3000));
    line.append("},\"tags\":[\"")
        .append(Vocabulary.word(random))
        .append("\",\"")
        .append(Vocabulary.word(random));
    line.append("\"],\"referrer\":\"https://").append(Vocabulary.host(random.nextInt(HOSTS)));
    line.append("/\",\"summary\":\"\\\"");
    Vocabulary.words(line, 8, ' ', random);
    line.append("\\\" caf\\u00e9\",\"text\":\"");
    Vocabulary.words(line, 20 + random.nextInt(20), ' ', random);
    line.append("\\n").append(CHINESE.get(random.nextInt(CHINESE.size()))).append("，");
    Vocabulary.words(line, 20 + random.nextInt(10), ' ', random);
    line.append("\"}");
  }

  private String url(int file, long page) {
    SplittableRandom random = new SplittableRandom(seed * 1_000_003 + ((long) file << 32) + page);
    StringBuilder url =
        new StringBuilder("https://www.")
            .append(Vocabulary.host(random.nextInt(HOSTS)))
            .append('/');
    Vocabulary.words(url, 2 + random.nextInt(4), '/', random);
    return url.append('-').append(file).append('-').append(page).append(".html").toString();
  }

  @Override
  public void finish(FolderStaging staging, long logBytes) throws IOException {
    Path file = staging.sealedFile("list.tsv");
    SplittableRandom random = new SplittableRandom(seed);
    try (Writer list =
        new BufferedWriter(
            new OutputStreamWriter(
                staging.output().storage().fileSystem(file).create(file), UTF_8))) {
      long written = 0;
      for (long row = 0; row % 2 == 1 || written * LIST_SHARE < logBytes; row++) {
        // Even rows take every 20th page or so; odd rows are from beyond the last page.
        int number = (int) (row / 2 % pages.length);
        long step = row / 2 / pages.length;
        long page =
            row % 2 == 0 ? (step * 20 + random.nextInt(20)) % pages[number] : pages[number] + step;
        String text = Vocabulary.word(random) + " " + row + "\t" + url(number, page) + "\n";
        list.write(text);
        written += text.length();
      }
    }
  }
}
