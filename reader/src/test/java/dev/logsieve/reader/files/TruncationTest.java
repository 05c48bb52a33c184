package dev.logsieve.reader.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What a fault in a mapped page does depends on how the JVM has compiled the code that meets it.
 */
class TruncationTest {
  @ParameterizedTest
  @ValueSource(strings = {"-Xint", "-XX:TieredStopAtLevel=1", "-XX:-TieredCompilation"})
  void noCompilerLetsItEndTheProcessOrHandOnAWrongByte(String compiler, @TempDir Path folder)
      throws Exception {
    Process jvm =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                compiler,
                "-Xbatch",
                "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                getClass().getName(),
                compiler.equals("-Xint") ? "1" : "40")
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    String said = new String(jvm.getInputStream().readAllBytes(), UTF_8);
    assertThat(jvm.waitFor()).as(said).isZero();
    assertThat(said).contains("survived");
  }

  /**
   * Reads a file whole so many times that the code is compiled, then truncates it under a reading.
   */
  public static void main(String[] arguments) throws IOException {
    byte[] content = new byte[2 << 20];
    Arrays.fill(content, (byte) 1);
    Path file = Path.of("day.log");
    int warmUps = Integer.parseInt(arguments[0]);
    for (int round = -warmUps; round < 6; round++) {
      Files.write(file, content);
      try (InputStream stream = new MappedFile(FileChannel.open(file), 0);
          RandomAccessFile rotator = new RandomAccessFile(file.toFile(), "rw")) {
        byte[] block = new byte[4001];
        long read = stream.read(block);
        long kept = round < 0 ? content.length : round * 4100L;
        rotator.setLength(kept);
        for (int count = 0; count >= 0; count = stream.read(block)) {
          read += count;
          if (!Arrays.equals(block, 0, count, content, 0, count)
              || read > Math.max(kept, block.length)) {
            throw new AssertionError("a wrong byte");
          }
        }
      }
      // An error that was still pending would be thrown here.
      System.gc();
    }
    System.out.println("survived");
  }
}
