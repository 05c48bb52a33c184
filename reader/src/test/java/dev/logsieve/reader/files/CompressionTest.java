package dev.logsieve.reader.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.logsieve.reader.error.UserException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompressionTest {
  private static byte[] pack(String codec, String text) throws Exception {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream stream =
        switch (codec) {
          case "hadoop-deflate" -> hadoop(new DefaultCodec(), packed);
          case "hadoop-snappy" -> hadoop(new SnappyCodec(), packed);
          case "hadoop-lz4" -> hadoop(new Lz4Codec(), packed);
          case "lz4" -> new LZ4FrameOutputStream(packed);
          default -> new CompressorStreamFactory().createCompressorOutputStream(codec, packed);
        }) {
      stream.write(text.getBytes(UTF_8));
    }
    return packed.toByteArray();
  }

  private static <C extends CompressionCodec & Configurable> OutputStream hadoop(
      C codec, OutputStream packed) throws IOException {
    codec.setConf(new Configuration());
    return codec.createOutputStream(packed);
  }

  private static String read(Path file) throws IOException {
    try (InputStream stream =
        FileBytes.open(
            new Storage(new Configuration(false)), Storage.of(file), Files.size(file), 0)) {
      return new String(stream.readAllBytes(), UTF_8);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "gz, a.GZ",
    "bzip2, a.bz2",
    "zstd, a.zst",
    "xz, a.xz",
    "lz4, a.lz4",
    "hadoop-lz4, a.lz4",
    "hadoop-snappy, a.snappy",
    "hadoop-deflate, a.deflate"
  })
  void readsEveryMemberAndNoticesEveryCut(String codec, String name, @TempDir Path folder)
      throws Exception {
    String large = "first\n".repeat(100_000);
    byte[] first = pack(codec, large);
    byte[] both = ArrayUtils.addAll(first, pack(codec, "second\n"));
    Path file = Files.write(folder.resolve(name), both);
    assertThat(read(file)).isEqualTo(large + "second\n");
    for (int length = 0;
        length < both.length;
        length += length > 20 && length < first.length - 200 ? 97 : 1) {
      // Hadoop ends a large write with an empty block, so the file is whole without it too.
      if (length != first.length
          && !(codec.matches("hadoop-(lz4|snappy)") && length == first.length - 4)) {
        Files.write(file, Arrays.copyOf(both, length));
        assertThatThrownBy(() -> read(file))
            .as("cut at %d", length)
            .isInstanceOf(UserException.class)
            .hasMessageContaining(name);
      }
    }
  }

  @Test
  void zerosMayFollowAGzipMemberAndNothingElse(@TempDir Path folder) throws Exception {
    byte[] padded = ArrayUtils.addAll(pack("gz", "one\n"), new byte[100_000]);
    Path file = Files.write(folder.resolve("a.gz"), ArrayUtils.addAll(padded, padded));
    assertThat(read(file)).isEqualTo("one\none\n");
    Files.write(file, ArrayUtils.addAll(padded, "two\n".getBytes(UTF_8)));
    assertThatThrownBy(() -> read(file)).hasMessageContaining("corrupt as gzip");
  }

  @Test
  void readsZstdWithAWindowOf2GiB(@TempDir Path folder) throws Exception {
    byte[] frame = HexFormat.of().parseHex("28b52ffd" + "00a8" + "190000" + "6f6b0a");
    assertThat(read(Files.write(folder.resolve("a.zst"), frame))).isEqualTo("ok\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "bz2", "zst", "xz", "lz4", "deflate", "snappy"})
  void plainTextOrZerosUnderAnEndingAreRefusedByName(String ending, @TempDir Path folder)
      throws Exception {
    Path file = Files.writeString(folder.resolve("a." + ending), "{\"n\":1}\n".repeat(50));
    assertThatThrownBy(() -> read(file))
        .hasMessageContaining("a." + ending + " is cut short or corrupt");
    Files.write(file, new byte[4096]);
    assertThatThrownBy(() -> read(file)).hasMessageContaining("cut short or corrupt");
  }
}
