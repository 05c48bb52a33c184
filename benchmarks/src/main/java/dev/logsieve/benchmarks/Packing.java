package dev.logsieve.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdOutputStream;
import dev.logsieve.benchmarks.bench.BareRead;
import dev.logsieve.benchmarks.bench.Bench;
import dev.logsieve.reader.error.Messages;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.IOStream;

/** How a benchmark's logs are stored. */
enum Packing {
  PLAIN,
  /** Files of 32 MiB each before they are compressed. */
  GZIP,
  ZSTD,
  /** Files of 512 KiB each before they are compressed. */
  SMALL_GZIP,
  ONE_GZIP,
  /**
   * Gzip files of 4 MiB before they are compressed, each one document with its records in an array.
   */
  DOCUMENTS,
  /** Plain access logs whose lines are spread over 50 hosts. */
  FIFTY_HOSTS;

  private static final Pattern HOST = Pattern.compile("\"host\":\"[^\"]*");

  /** A folder with the same logs in this form, made if it is not there. */
  Path of(Bench bench, Path plain) throws IOException {
    if (this == PLAIN) {
      return plain;
    }
    Path data =
        bench.kept(
            plain.getFileName() + "-" + Messages.label(this),
            packed -> pack(plain.resolve("logs"), packed));
    BareRead.readAll(data.resolve("logs"));
    return data;
  }

  private void pack(Path logs, Path packed) throws IOException {
    FileUtils.deleteDirectory(packed.toFile());
    Path target = Files.createDirectories(packed.resolve("logs"));
    List<Path> files =
        FileUtils.listFiles(logs.toFile(), null, false).stream()
            .map(File::toPath)
            .sorted()
            .toList();
    if (this == ONE_GZIP) {
      try (OutputStream stream = create(target.resolve("all.jsonl"))) {
        for (Path file : files) {
          Files.copy(file, stream);
        }
      }
    } else {
      IOStream.adapt(files.parallelStream()).forEach(file -> packFile(file, target));
    }
    Files.createFile(packed.resolve("_SUCCESS"));
  }

  private void packFile(Path file, Path target) throws IOException {
    long most =
        switch (this) {
          case SMALL_GZIP -> 512 << 10;
          case DOCUMENTS -> 4 << 20;
          case GZIP -> 32 << 20;
          default -> Long.MAX_VALUE;
        };
    try (BufferedReader lines = Files.newBufferedReader(file)) {
      String line = lines.readLine();
      for (int part = 0; line != null; part++) {
        try (OutputStream stream =
            new BufferedOutputStream(
                create(target.resolve(part + "-" + file.getFileName())), 1 << 16)) {
          for (long bytes = 0; line != null && bytes < most; line = lines.readLine()) {
            stream.write(stored(line, bytes == 0).getBytes(UTF_8));
            bytes += line.length() + 1;
          }
          if (this == DOCUMENTS) {
            stream.write("]}\n".getBytes(UTF_8));
          }
        }
      }
    }
  }

  private String stored(String line, boolean isFirst) {
    return switch (this) {
      case DOCUMENTS -> (isFirst ? "{\"account\":\"shop\",\"Records\":[" : ",") + line;
      case FIFTY_HOSTS ->
          HOST.matcher(line)
                  .replaceFirst(
                      "\"host\":\"web" + Math.floorMod(line.hashCode(), 50) + ".example.test")
              + "\n";
      default -> line + "\n";
    };
  }

  private OutputStream create(Path file) throws IOException {
    return switch (this) {
      case FIFTY_HOSTS -> Files.newOutputStream(file);
      case ZSTD -> new ZstdOutputStream(Files.newOutputStream(Path.of(file + ".zst")));
      default -> new GZIPOutputStream(Files.newOutputStream(Path.of(file + ".gz")), 1 << 16);
    };
  }
}
