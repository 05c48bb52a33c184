package dev.logsieve.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdOutputStream;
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
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.IOStream;

/** How a benchmark's logs are stored. */
enum Packing {
  PLAIN,
  GZIP,
  ZSTD,
  /** Files of 512 KiB each before they are compressed. */
  SMALL_GZIP,
  ONE_GZIP;

  private static final int SMALL_FILE_BYTES = 512 << 10;

  /** A folder with the same logs in this form, made if it is not there. */
  Path of(Bench bench, Path plain) throws IOException {
    return this == PLAIN
        ? plain
        : bench.kept(
            plain.getFileName() + "-" + Messages.label(this),
            packed -> pack(plain.resolve("logs"), packed));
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
    long most = this == SMALL_GZIP ? SMALL_FILE_BYTES : Long.MAX_VALUE;
    try (BufferedReader lines = Files.newBufferedReader(file)) {
      String line = lines.readLine();
      for (int part = 0; line != null; part++) {
        try (OutputStream stream =
            new BufferedOutputStream(
                create(target.resolve(part + "-" + file.getFileName())), 1 << 16)) {
          for (long bytes = 0; line != null && bytes < most; line = lines.readLine()) {
            stream.write((line + "\n").getBytes(UTF_8));
            bytes += line.length() + 1;
          }
        }
      }
    }
  }

  private OutputStream create(Path file) throws IOException {
    return this == ZSTD
        ? new ZstdOutputStream(Files.newOutputStream(Path.of(file + ".zst")))
        : new GZIPOutputStream(Files.newOutputStream(Path.of(file + ".gz")), 1 << 16);
  }
}
