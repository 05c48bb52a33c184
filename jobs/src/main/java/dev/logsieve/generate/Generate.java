package dev.logsieve.generate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.output.Destination;
import dev.logsieve.pipeline.output.Identity;
import dev.logsieve.pipeline.output.Json;
import dev.logsieve.pipeline.output.Publication;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.Values;
import dev.logsieve.reader.files.Storage;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;

/** Writes seeded test data: DIR/logs/*.jsonl, and for a crawl DIR/list.tsv. It needs no Spark. */
public final class Generate {
  public static final String ACCESS_SCHEMA =
      "time TIMESTAMP, request STRING, client STRING, method STRING, host STRING, url STRING,"
          + " status INT, bytes BIGINT, seconds DOUBLE, referrer STRING, agent STRING";

  private static final long LARGEST_FILE = 1L << 30;

  /** What can be generated. */
  public enum Kind {
    CRAWL,
    ACCESS
  }

  private final Publication publication;
  private final long size;
  private final long seed;
  private final int files;

  private Generate(Publication publication, long size, long seed) {
    this.publication = publication;
    this.size = size;
    this.seed = seed;
    this.files = (int) Math.max(size > 16 << 20 ? 2 : 1, (size - 1) / LARGEST_FILE + 1);
  }

  public static void run(String kindName, Settings settings, PrintStream out) throws IOException {
    Kind kind =
        settings.attempt("generate", () -> Values.choice(kindName, Kind.class)).orElse(Kind.ACCESS);
    settings.required("generate.output", "--output");
    String output = settings.text("generate.output").orElse("");
    long size = settings.parse("generate.size", text -> Values.size(text, 1, 1L << 50)).orElse(1L);
    long seed = settings.parse("generate.seed", Generate::seed).orElse(0L);
    double broken = settings.parse("generate.broken", Values::share).orElse(0.0);
    double skew = settings.parse("generate.skew", Values::share).orElse(0.0);
    if (kind == Kind.CRAWL && broken + skew > 0) {
      settings.mistake("generate", "--broken and --skew are for access only");
    }
    settings.check();

    Storage storage = Storage.configured(settings.spark());
    Destination destination =
        new Destination(
            storage,
            Destination.locate(storage, output),
            "generate",
            Identity.NONE,
            Destination.Replace.SAME_JOB);
    destination.checkReplaceable();
    try (Publication publication = Publication.begin(destination)) {
      Generate generate = new Generate(publication, size, seed);
      long lines =
          generate.write(
              kind == Kind.CRAWL
                  ? new CrawlGenerator(seed, generate.files)
                  : new AccessGenerator(broken, skew));
      ObjectNode details =
          Json.object().put("kind", Messages.label(kind)).put("size", size).put("seed", seed);
      publication.seal(details.put("broken", broken).put("skew", skew).put("lines", lines));
      publication.publish();
      out.println(
          "Wrote "
              + Messages.count(lines, "line")
              + " ("
              + Messages.size(size)
              + ") to "
              + destination
              + "/logs");
      out.println(
          kind == Kind.CRAWL
              ? "The list is " + destination + "/list.tsv"
              : "Their schema is " + ACCESS_SCHEMA);
    }
  }

  private static long seed(String text) {
    if (!text.matches("-?\\d{1,18}")) {
      throw Values.wrong(text, "a whole number");
    }
    return Long.parseLong(text);
  }

  private long write(Generator generator) throws IOException {
    long lines =
        IntStream.range(0, files)
            .parallel()
            .mapToLong(number -> writeFile(generator, number))
            .sum();
    generator.finish(publication, size);
    return lines;
  }

  private long writeFile(Generator generator, int number) {
    Path file = publication.staged(String.format(Locale.ROOT, "logs/part-%05d.jsonl", number));
    Generator.Lines source =
        generator.file(number, new SplittableRandom(seed * 1_000_003 + number).split());
    double share = (double) size / files;
    StringBuilder line = new StringBuilder();
    long lines = 0;
    try (OutputStream stream =
        new BufferedOutputStream(
            publication.destination().storage().fileSystem(file).create(file), 1 << 20)) {
      for (long written = 0; written < share; lines++) {
        line.setLength(0);
        source.append(line, (number + written / share) / files);
        byte[] bytes = line.append('\n').toString().getBytes(UTF_8);
        stream.write(bytes);
        written += bytes.length;
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return lines;
  }
}
