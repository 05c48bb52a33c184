package dev.logsieve.reader.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.logsieve.reader.error.UserException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.zip.CRC32;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.apache.commons.compress.archivers.ArchiveOutputStream;
import org.apache.commons.compress.archivers.ArchiveStreamFactory;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.zip.Zip64Mode;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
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

class UnpackerTest {
  static byte[] pack(String codec, String text) throws Exception {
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

  static Unpacker open(Path file) throws IOException {
    return new Unpacker(
        new Storage(new Configuration(false)),
        Split.whole(new InputFile("", Storage.of(file), Files.size(file), 0, List.of())));
  }

  /** The text of every content, each after the name of its member if it is one. */
  private static String read(Path file) throws IOException {
    StringBuilder text = new StringBuilder();
    try (Unpacker contents = open(file)) {
      for (Content content = contents.next(); content != null; content = contents.next()) {
        text.append(StringUtils.substringAfter(content.name(), "!"))
            .append(new String(content.bytes().readAllBytes(), UTF_8));
      }
    }
    return text.toString();
  }

  private static byte[] pack(String codec, byte[] content) throws Exception {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream stream =
        new CompressorStreamFactory().createCompressorOutputStream(codec, packed)) {
      stream.write(content);
    }
    return packed.toByteArray();
  }

  /** The members are names and contents in turn. */
  private static byte[] archive(String format, Object... members) throws Exception {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (ArchiveOutputStream archive =
        new ArchiveStreamFactory().createArchiveOutputStream(format, packed)) {
      for (int index = 0; index < members.length; index += 2) {
        byte[] content =
            members[index + 1] instanceof byte[] bytes
                ? bytes
                : members[index + 1].toString().getBytes(UTF_8);
        TarArchiveEntry tar = new TarArchiveEntry((String) members[index]);
        tar.setSize(content.length);
        archive.putArchiveEntry(
            format.equals("tar") ? tar : new ZipArchiveEntry((String) members[index]));
        archive.write(content);
        archive.closeArchiveEntry();
      }
    }
    return packed.toByteArray();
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
  @ValueSource(strings = {"gz", "bz2", "zst", "xz", "lz4", "snappy", "zip", "tar"})
  void plainTextUnderAnEndingIsReadAndZerosAreRefused(String ending, @TempDir Path folder)
      throws Exception {
    Path file = Files.writeString(folder.resolve("a." + ending), "{}\n");
    assertThat(read(file)).isEqualTo("{}\n");
    Files.write(file, ArrayUtils.add(new byte[4096], (byte) 1));
    assertThatThrownBy(() -> read(file))
        .isInstanceOf(UserException.class)
        .hasMessageContaining("a." + ending);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "bzip2", "zstd", "xz", "lz4-framed", "snappy-framed", "deflate"})
  void theFirstBytesChooseTheCodecUpToFourLayers(String codec, @TempDir Path folder)
      throws Exception {
    byte[] packed = "one\n".getBytes(UTF_8);
    for (String name : List.of("a", "a.log", "a.gz", "a.snappy")) {
      packed = pack(codec, packed);
      assertThat(read(Files.write(folder.resolve(name), packed))).isEqualTo("one\n");
    }
    Path deep = Files.write(folder.resolve("deep"), pack(codec, packed));
    assertThatThrownBy(() -> read(deep))
        .hasMessageContaining("deep is wrapped in more than 4 layers");
  }

  @ParameterizedTest
  @ValueSource(strings = {"BZh9.example\n", "x^2 + y^2\n", "PK\n"})
  void textThatBeginsLikeASignatureIsText(String text, @TempDir Path folder) throws Exception {
    assertThat(read(Files.writeString(folder.resolve("a"), text))).isEqualTo(text);
  }

  @ParameterizedTest
  @ValueSource(strings = {"zip", "tar"})
  void readsMembersAsFilesAndListsHiddenOnes(String format, @TempDir Path folder) throws Exception {
    byte[] inner = archive("zip", "c", "three");
    byte[] outer =
        archive(
            format,
            "./a",
            "one",
            "logs/",
            "",
            "../b.gz",
            pack("gz", "two"),
            "_tmp/d",
            "four",
            "__MACOSX/._a",
            "x",
            "_SUCCESS",
            "",
            "in.zip",
            inner);
    Path file = Files.write(folder.resolve("bundle"), pack("gz", outer));
    assertThat(read(file)).isEqualTo("/aone/../b.gztwo/in.zip!/cthree");
    try (Unpacker contents = open(file)) {
      assertThat(List.of(contents.next(), contents.next(), contents.next())).hasSize(3);
      assertThat(contents.skipped()).containsExactly(file + "!/_tmp/d");
    }
    assertThat(folder.toFile().list()).containsExactly("bundle");
  }

  @ParameterizedTest
  @ValueSource(strings = {"zip", "tar"})
  void noticesEveryCutOfAnArchiveAndAnythingAfterIt(String format, @TempDir Path folder)
      throws Exception {
    byte[] whole = archive(format, "a", "one\n", "b", "two\n");
    assertThat(read(Files.write(folder.resolve("whole"), whole))).isEqualTo("/aone\n/btwo\n");
    Path file = folder.resolve("a." + format);
    for (int length = 0; length < whole.length; length++) {
      Files.write(file, Arrays.copyOf(whole, length));
      String text =
          catchThrowable(() -> read(file)) instanceof UserException ? "refused" : read(file);
      assertThat(text).as("cut at %d", length).isIn("refused", "/aone\n/btwo\n");
    }
    Files.write(file, ArrayUtils.addAll(whole, whole));
    assertThatThrownBy(() -> read(file)).hasMessageContaining("other bytes follow");
  }

  /** A zip as programs write it to a pipe: each member is stored, and its length comes after it. */
  private static byte[] streamedZip(String name, byte[] content) {
    CRC32 crc = new CRC32();
    crc.update(content);
    ByteBuffer zip = ByteBuffer.allocate(content.length + 200).order(ByteOrder.LITTLE_ENDIAN);
    zip.putInt(0x04034b50)
        .putShort((short) 20)
        .putShort((short) 8)
        .put(new byte[18])
        .putInt(name.length())
        .put(name.getBytes(UTF_8))
        .put(content);
    zip.putInt(0x08074b50)
        .putInt((int) crc.getValue())
        .putInt(content.length)
        .putInt(content.length);
    int directory = zip.position();
    zip.putInt(0x02014b50)
        .putInt(20 << 16)
        .putInt(8)
        .putInt(0)
        .putInt((int) crc.getValue())
        .putInt(content.length)
        .putInt(content.length);
    zip.putInt(name.length()).put(new byte[14]).put(name.getBytes(UTF_8));
    int end = zip.position();
    zip.putInt(0x06054b50)
        .putInt(0)
        .putInt(1 << 16 | 1)
        .putInt(end - directory)
        .putInt(directory)
        .putShort((short) 2)
        .put("hi".getBytes(UTF_8));
    return Arrays.copyOf(zip.array(), zip.position());
  }

  @Test
  void readsAStreamedZipAloneOrInsideAnotherLayer(@TempDir Path folder) throws Exception {
    String text = "like the end of a member: PK\7\10\n".repeat(10_000);
    byte[] zip = streamedZip("a", text.getBytes(UTF_8));
    for (byte[] file :
        List.of(
            zip,
            pack("gz", zip),
            ArrayUtils.addAll(zip, new byte[999]),
            ArrayUtils.addAll(new byte[99], zip))) {
      assertThat(read(Files.write(folder.resolve("a.zip"), file))).isEqualTo("/a" + text);
    }
    assertThat(read(Files.write(folder.resolve("b"), streamedZip("b", zip))))
        .isEqualTo("/b!/a" + text);
  }

  @Test
  void readsAZip64AndArchivesThatAreOnlyUnusual(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("a");
    try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(file)) {
      zip.setUseZip64(Zip64Mode.Always);
      for (String name : List.of("a", "mimetype")) {
        zip.putArchiveEntry(new ZipArchiveEntry(name));
        zip.write('1');
        zip.closeArchiveEntry();
      }
    }
    assertThat(read(file)).isEqualTo("/a1/mimetype1");
    byte[] tar = archive("tar", "BZh91A", "1", "a/b", "2", "a\\b", "3");
    assertThat(read(Files.write(file, ArrayUtils.add(tar, (byte) '\n'))))
        .isEqualTo("/BZh91A1/a/b2/a\\b3");
    assertThat(read(Files.write(folder.resolve("empty.tgz"), pack("gz", new byte[10_240]))))
        .isEmpty();
  }

  @Test
  void aLinkThatReplacesAMemberIsRefused(@TempDir Path folder) throws Exception {
    String script =
        "echo 1 > é && tar -cf once.tar é é && tar -cf twice.tar é && ln -sf b é && tar -rf"
            + " twice.tar é";
    assertThat(new ProcessBuilder("sh", "-c", script).directory(folder.toFile()).start().waitFor())
        .isZero();
    assertThat(read(folder.resolve("once.tar"))).isEqualTo("/é1\n");
    assertThatThrownBy(() -> read(folder.resolve("twice.tar"))).hasMessageContaining("twice");
  }

  @Test
  void noMemberOfAZipIsMissed(@TempDir Path folder) throws Exception {
    byte[] zip = archive("zip", "a", "one\n", "b", "two\n");
    assertThatThrownBy(
            () ->
                read(
                    Files.write(
                        folder.resolve("a"), ArrayUtils.addAll(zip, "three".getBytes(UTF_8)))))
        .hasMessageContaining("other bytes follow");
    zip[new String(zip, ISO_8859_1).lastIndexOf("PK\1\2")]++;
    assertThatThrownBy(() -> read(Files.write(folder.resolve("a"), zip)))
        .hasMessageContaining("directory is damaged");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--format=gnu --listed-incremental=state",
        "--format=pax --listed-incremental=state",
        "--format=v7",
        "--label=logs"
      })
  void readsWhatGnuTarWrites(String options, @TempDir Path folder) throws Exception {
    Files.writeString(Files.createDirectories(folder.resolve("logs/deep")).resolve("é"), "one\n");
    Process tar =
        new ProcessBuilder(("tar -cf a.tar " + options + " logs").split(" ", -1))
            .directory(folder.toFile())
            .start();
    assertThat(tar.waitFor()).isZero();
    assertThat(read(folder.resolve("a.tar"))).endsWith("/logs/deep/éone\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"zip", "tar"})
  void aNameThatComesTwiceIsRefused(String format, @TempDir Path folder) throws Exception {
    Path file =
        Files.write(
            folder.resolve("a"), archive(format, "logs/a", "one\n", "./logs/a", "one\ntwo\n"));
    assertThatThrownBy(() -> read(file))
        .isInstanceOf(UserException.class)
        .hasMessageContaining("a!/logs/a is in its archive twice");
  }

  @Test
  void checksChecksumsAndRefusesAWorkbook(@TempDir Path folder) throws Exception {
    byte[] zip = archive("zip", "a", "one\n");
    zip[new String(zip, ISO_8859_1).indexOf("PK\1\2") + 16] ^= 1;
    assertThatThrownBy(() -> read(Files.write(folder.resolve("a"), zip)))
        .hasMessageContaining("the CRC of a is wrong");
    byte[] tar = archive("tar", "a", "one\n", "b", "two\n");
    tar[1024 + 134]--;
    assertThatThrownBy(() -> read(Files.write(folder.resolve("b"), tar)))
        .hasMessageContaining("checksum");
    assertThat(read(Files.write(folder.resolve("empty"), archive("zip")))).isEmpty();
    Path workbook =
        Files.write(folder.resolve("a.xlsx"), archive("zip", "[Content_Types].xml", "<Types/>"));
    assertThatThrownBy(() -> read(workbook)).hasMessageContaining("workbook");
  }

  @Test
  void aLargeFileIsUnpackedByAnotherThreadWithTheSameTextAndErrors(@TempDir Path folder)
      throws Exception {
    byte[] noise = new byte[Unpacker.WORTH_A_THREAD + 1000];
    new Random(1).nextBytes(noise);
    String text = Base64.getEncoder().encodeToString(noise);
    byte[] packed = pack("zstd", text);
    Path file = Files.write(folder.resolve("large"), packed);
    assertThat(read(file).equals(text)).isTrue();

    try (Unpacker contents = open(file)) {
      assertThat(contents.next().bytes().read()).isEqualTo(text.charAt(0));
    }

    Files.write(file, Arrays.copyOf(packed, packed.length - 5));
    assertThatThrownBy(() -> read(file))
        .isInstanceOf(UserException.class)
        .hasMessageContaining("cut short");
  }

  @Test
  void readsASparseMemberWithSeveralHoles(@TempDir Path folder) throws Exception {
    Path log = folder.resolve("log");
    try (RandomAccessFile file = new RandomAccessFile(log.toFile(), "rw")) {
      for (int part = 0; part < 3; part++) {
        file.seek(part * 1_000_000L);
        file.writeBytes("line\n".repeat(70_000));
      }
    }
    assertThat(
            new ProcessBuilder("tar", "-cSf", "a.tar", "log")
                .directory(folder.toFile())
                .start()
                .waitFor())
        .isZero();
    assertThat(read(folder.resolve("a.tar")).endsWith(Files.readString(log))).isTrue();
  }
}
