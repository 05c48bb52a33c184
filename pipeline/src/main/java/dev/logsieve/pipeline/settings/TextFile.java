package dev.logsieve.pipeline.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Paths;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;

/** A short file that people write by hand, such as settings or SQL. */
public final class TextFile {
  private static final int MAX_BYTES = 1 << 20;

  private TextFile() {}

  /** For the parser of a setting that names the file. */
  public static String read(String name, Settings others) {
    try {
      return read(Storage.configured(others.spark()), name);
    } catch (IOException unreadable) {
      throw new IllegalArgumentException(
          "cannot read " + name + ": " + Messages.reason(unreadable), unreadable);
    }
  }

  /** A name with no scheme is local whatever the default file system, as --files puts it there. */
  public static String read(Storage storage, String name) throws IOException {
    return read(storage, locate(storage, name, Storage.of(Paths.get(""))));
  }

  static Path locate(Storage storage, String name, Path folder) throws IOException {
    return Storage.isUri(name)
        ? storage.resolve(name)
        : Storage.child(name.startsWith("/") ? new Path(folder, "/") : folder, name);
  }

  static String read(Storage storage, Path file) throws IOException {
    if (storage.fileSystem(file).getFileStatus(file).getLen() > MAX_BYTES) {
      throw new IOException("it is over 1 MiB");
    }
    return decode(storage.read(file));
  }

  /** All of a stream, such as stdin. */
  public static String read(InputStream stream) throws IOException {
    return decode(stream.readAllBytes());
  }

  private static String decode(byte[] bytes) throws IOException {
    try {
      return StringUtils.removeStart(
          UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString(), "\uFEFF");
    } catch (CharacterCodingException other) {
      throw new IOException("it is not UTF-8; save it as that", other);
    }
  }
}
