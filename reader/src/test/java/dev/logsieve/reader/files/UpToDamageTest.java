package dev.logsieve.reader.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.logsieve.reader.error.UserException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UpToDamageTest {
  @ParameterizedTest
  @ValueSource(strings = {"gz", "deflate", "bzip2", "zstd", "xz", "lz4"})
  void theTextBeforeACutDoesNotDependOnHowItIsRead(String codec, @TempDir Path folder)
      throws Exception {
    String member =
        IntStream.range(0, 3000).mapToObj(n -> n + " of the same kind\n").collect(joining());
    byte[] packed = UnpackerTest.pack(codec, member);
    for (int length = 12; length < packed.length; length += packed.length / 40) {
      byte[] cut = ArrayUtils.addAll(packed, Arrays.copyOf(packed, length));
      Path file = Files.write(folder.resolve("a"), cut);
      String text = untilFailure(file, 1 << 20);
      assertThat(text)
          .isEqualTo(untilFailure(file, 100))
          .hasSizeGreaterThanOrEqualTo(member.length() - 4096);
      assertThat(member + member).startsWith(text);
      if (codec.equals("gz")) {
        assertThat(
                untilFailure(new GZIPInputStream(new ByteArrayInputStream(cut)), 100).length()
                    - text.length())
            .isBetween(0, 4096 + 258);
      }
    }
  }

  private static String untilFailure(Path file, int readSize) throws IOException {
    try (Unpacker contents = UnpackerTest.open(file)) {
      return untilFailure(contents.next().bytes(), readSize);
    }
  }

  private static String untilFailure(InputStream bytes, int readSize) {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    assertThatThrownBy(() -> IOUtils.copy(bytes, text, readSize))
        .isInstanceOfAny(IOException.class, UserException.class);
    return text.toString(UTF_8);
  }
}
