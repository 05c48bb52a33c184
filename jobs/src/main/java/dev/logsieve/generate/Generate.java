package dev.logsieve.generate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.execution.Commit;
import dev.logsieve.pipeline.output.folder.FolderOutput;
import dev.logsieve.pipeline.output.folder.FolderStaging;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.pipeline.output.record.RerunRule;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.SettingGroup;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.Values;
import dev.logsieve.reader.files.Parallel;
import dev.logsieve.reader.files.Storage;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;

/**
 * Writes seeded test data: DIR/logs/*.jsonl, and any list or schema beside them. It needs no Spark.
 */
public final class Generate {
  public static final String ACCESS_SCHEMA =
      "time TIMESTAMP, request STRING, client STRING, method STRING, host STRING, url STRING,"
          + " status INT, bytes BIGINT, seconds DOUBLE, referrer STRING, agent STRING";

  public static final SettingGroup GROUP = new SettingGroup();
  private static final Setting<String> OUTPUT =
      GROUP
          .one("generate.output", Function.identity())
          .flag("--output", "DIR", "The folder to write, on HDFS or the local disk.")
          .leavesResultAlone();
  private static final Setting<Long> SIZE =
      GROUP
          .one("generate.size", text -> Values.size(text, 1, 1L << 50))
          .byDefault("100MiB")
          .flag("--size", "SIZE", "How much, such as 10g. Default: 100m.")
          .leavesResultAlone();
  private static final Setting<Long> SEED =
      GROUP
          .one("generate.seed", Generate::seed)
          .byDefault("1")
          .flag("--seed", "N", "The same seed gives the same bytes. Default: 1.")
          .leavesResultAlone();
  private static final Setting<Double> BROKEN =
      GROUP
          .one("generate.broken", Values::share)
          .byDefault("0%")
          .flag("--broken", "SHARE", "For access: the share of lines to cut short, such as 0.01.")
          .leavesResultAlone();
  private static final Setting<Double> SKEW =
      GROUP
          .one("generate.skew", Values::share)
          .byDefault("0%")
          .flag("--skew", "SHARE", "For access: the share of lines for one URL, such as 0.9.")
          .leavesResultAlone();

  private static final long LARGEST_FILE = 1L << 30;

  /** What can be generated. */
  public enum Kind {
    CRAWL,
    ACCESS,
    EVENTS
  }

  private final FolderStaging staging;
  private final long size;
  private final long seed;
  private final int files;

  private Generate(FolderStaging staging, long size, long seed) {
    this.staging = staging;
    this.size = size;
    this.seed = seed;
    this.files = (int) Math.max(size > 16 << 20 ? 2 : 1, (size - 1) / LARGEST_FILE + 1);
  }

  public static void run(String kindName, Settings settings, PrintStream out, Abort abort)
      throws IOException {
    Kind kind = kind(kindName, settings);
    long size = settings.get(SIZE);
    long seed = settings.get(SEED);
    double broken = settings.get(BROKEN);
    double skew = settings.get(SKEW);
    if (kind != Kind.ACCESS && broken + skew > 0) {
      Settings.refuse(List.of("generate: --broken and --skew are for access only"));
    }

    Storage storage = Storage.configured(settings.spark());
    FolderStaging staging =
        FolderStaging.checked(
            storage, settings.get(OUTPUT), new RerunRule("generate", RerunRule.Replace.SAME_JOB));
    FolderOutput destination = staging.output();
    try (Commit commit = new Commit(abort)) {
      commit.open(staging);
      Generate generate = new Generate(staging, size, seed);
      long lines =
          generate.write(
              switch (kind) {
                case CRAWL -> new CrawlGenerator(seed, generate.files);
                case ACCESS -> new AccessGenerator(broken, skew);
                case EVENTS -> new EventGenerator();
              });
      ObjectNode details =
          Json.object().put("kind", Messages.label(kind)).put("size", size).put("seed", seed);
      staging.seal(details.put("broken", broken).put("skew", skew).put("lines", lines));
      String more =
          switch (kind) {
            case CRAWL -> "The list is " + destination + "/list.tsv";
            case ACCESS -> "Their schema is " + ACCESS_SCHEMA;
            case EVENTS -> "Their schema is in " + destination + "/schema.ddl";
          };
      commit.publish(
          () ->
              out.println(
                  "Wrote "
                      + Messages.count(lines, "line")
                      + " ("
                      + Messages.size(size)
                      + ") to "
                      + destination
                      + "/logs\n"
                      + more));
    }
  }

  /** Checks the settings too, so that all mistakes are reported together. */
  private static Kind kind(String name, Settings settings) {
    Set<String> mistakes = settings.mistakes(GROUP.settings());
    try {
      Values.choice(name, Kind.class);
    } catch (IllegalArgumentException unknown) {
      mistakes.add("generate: " + unknown.getMessage());
    }
    Settings.refuse(mistakes);
    return Values.choice(name, Kind.class);
  }

  private static long seed(String text) {
    if (!text.matches("-?\\d{1,18}")) {
      throw Values.wrong(text, "a whole number");
    }
    return Long.parseLong(text);
  }

  private long write(Generator generator) throws IOException {
    long lines =
        Parallel.map(
                IntStream.range(0, files).boxed().toList(), number -> writeFile(generator, number))
            .stream()
            .mapToLong(Long::longValue)
            .sum();
    generator.finish(staging, size);
    return lines;
  }

  private long writeFile(Generator generator, int number) throws IOException {
    Path file = staging.sealedFile(String.format(Locale.ROOT, "logs/part-%05d.jsonl", number));
    Generator.Lines source =
        generator.file(number, new SplittableRandom(seed * 1_000_003 + number).split());
    double share = (double) size / files;
    StringBuilder line = new StringBuilder();
    long lines = 0;
    try (OutputStream stream =
        new BufferedOutputStream(
            staging.output().storage().fileSystem(file).create(file), 1 << 20)) {
      for (long written = 0; written < share; lines++) {
        line.setLength(0);
        source.append(line, (number + written / share) / files);
        byte[] bytes = line.append('\n').toString().getBytes(UTF_8);
        stream.write(bytes);
        written += bytes.length;
      }
    }
    return lines;
  }
}
