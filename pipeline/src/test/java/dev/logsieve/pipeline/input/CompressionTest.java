package dev.logsieve.pipeline.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.logsieve.pipeline.error.UserException;
import dev.logsieve.pipeline.storage.Storage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompressionTest {
  private static byte[] pack(String codec, String text) throws Exception {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream stream =
        new CompressorStreamFactory().createCompressorOutputStream(codec, packed)) {
      stream.write(text.getBytes(UTF_8));
    }
    return packed.toByteArray();
  }

  private static String read(Path file) throws IOException {
    try (InputStream stream =
        FileBytes.open(new Storage(new Configuration(false)), Storage.of(file), 0)) {
      return new String(stream.readAllBytes(), UTF_8);
    }
  }

  @ParameterizedTest
  @CsvSource({"gz, a.GZ", "bzip2, a.bz2", "zstd, a.zst"})
  void readsEveryMemberAndNoticesEveryCut(String codec, String name, @TempDir Path folder)
      throws Exception {
    String large = "first\n".repeat(100_000);
    byte[] first = pack(codec, large);
    byte[] both = ArrayUtils.addAll(first, pack(codec, "second\n"));
    Path file = Files.write(folder.resolve(name), both);
    assertThat(read(file)).isEqualTo(large + "second\n");
    for (int length = 0; length < both.length; length += length < first.length - 20 ? 7 : 1) {
      if (length != first.length) {
        Files.write(file, Arrays.copyOf(both, length));
        assertThatThrownBy(() -> read(file))
            .as("cut at %d", length)
            .isInstanceOf(UserException.class)
            .hasMessageContaining(name);
      }
    }
  }
}
