package dev.logsieve.reader.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.reader.error.UserException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A gzip file gives the same text and errors whole as it does through the streaming decoder. */
class WholeGzipTest {
  private static final Storage STORAGE = new Storage(new Configuration(false));
  private static final int CASES = 600;

  private record Outcome(int length, long hash, String error, boolean wasCut) {}

  private static Outcome read(Unpacker opened) throws IOException {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    String error = "";
    try (opened) {
      opened.next().bytes().transferTo(text);
    } catch (UserException damage) {
      error = damage.getMessage();
    }
    return new Outcome(
        text.size(), Fingerprint.hash(text.toByteArray(), 0, text.size()), error, opened.wasCut());
  }

  private static byte[] member(Random random) throws IOException {
    GzipParameters header = new GzipParameters();
    header.setCompressionLevel(random.nextInt(10));
    header.setComment(random.nextBoolean() ? null : "a comment");
    ByteArrayOutputStream member = new ByteArrayOutputStream();
    try (OutputStream stream = new GzipCompressorOutputStream(member, header)) {
      for (int line = random.nextInt(4) == 0 ? 0 : random.nextInt(2000); line > 0; line--) {
        stream.write(("{\"n\":" + random.nextInt(1000) + "}\n").getBytes(UTF_8));
      }
      if (random.nextInt(25) == 0) {
        stream.write("a member that outgrows the buffer\n".repeat(100_000).getBytes(UTF_8));
      }
    }
    return ArrayUtils.addAll(
        member.toByteArray(), new byte[random.nextInt(4) == 0 ? random.nextInt(20) : 0]);
  }

  private static byte[] damaged(byte[] file, Random random) {
    int anywhere = random.nextInt(file.length);
    switch (random.nextInt(8)) {
      case 0, 1 -> {
        return Arrays.copyOf(
            file, random.nextBoolean() ? anywhere : file.length - 1 - random.nextInt(12));
      }
      case 2 -> {
        return ArrayUtils.addAll(file, "more".getBytes(UTF_8));
      }
      case 3 -> file[anywhere] ^= (byte) (1 << random.nextInt(8));
      case 4 -> file[random.nextInt(20)] ^= (byte) (1 << random.nextInt(8));
      case 5 -> file[file.length - 1 - random.nextInt(8)] = (byte) random.nextInt();
      default -> {}
    }
    return file;
  }

  @Test
  void bothPathsAgreeOnWholeAndDamagedFiles(@TempDir Path folder) throws IOException {
    assertThat(WholeGzip.HAS_LIBRARY).isTrue();
    Random random = new Random(40);
    int errors = 0;
    for (int number = 0; number < CASES; number++) {
      byte[] file = member(random);
      while (random.nextInt(3) == 0) {
        file = ArrayUtils.addAll(file, member(random));
      }
      Path path = Files.write(folder.resolve("a.gz"), damaged(file, random));
      InputFile listed = new InputFile("", Storage.of(path), Files.size(path), 0, List.of());
      Split split = Split.whole(random.nextBoolean() ? listed : listed.with(List.of(Progress.ALL)));
      Outcome streamed = read(new Unpacker(STORAGE, split));
      assertThat(read(Unpacker.ofAll(STORAGE, split))).as("case %d", number).isEqualTo(streamed);
      errors += streamed.error.isEmpty() ? 0 : 1;
    }
    assertThat(errors).isBetween(CASES / 4, CASES * 3 / 4);
    try (InputStream stillHasRoom =
        WholeGzip.decode(
                new ByteArrayInputStream(member(new Random(1))), member(new Random(1)).length)
            .orElseThrow()) {
      assertThat(stillHasRoom.readAllBytes())
          .isEqualTo(
              new GZIPInputStream(new ByteArrayInputStream(member(new Random(1)))).readAllBytes());
    }
  }

  @Test
  void withoutTheLibraryFilesAreStreamed() throws Exception {
    List<URL> others = new ArrayList<>();
    for (String jar :
        StringUtils.split(System.getProperty("java.class.path"), File.pathSeparator)) {
      if (!jar.contains("jlibdeflate")) {
        others.add(Path.of(jar).toUri().toURL());
      }
    }
    try (URLClassLoader loader =
        new URLClassLoader(others.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Method decode =
          loader
              .loadClass(WholeGzip.class.getName())
              .getDeclaredMethod("decode", InputStream.class, long.class);
      decode.setAccessible(true);
      assertThat(decode.invoke(null, InputStream.nullInputStream(), 100L))
          .isEqualTo(Optional.empty());
    }
  }

  @Test
  void arraysAreReusedAndStayWithinTheirLimit() {
    LentArrays arrays = new LentArrays(1000);
    byte[] large = arrays.borrow(800);
    assertThat(arrays.borrow(200)).isNull();
    arrays.giveBack(large);
    assertThat(arrays.borrow(850)).isSameAs(large);
    assertThat(arrays.borrow(50)).isNotNull().isNotSameAs(large);
  }
}
