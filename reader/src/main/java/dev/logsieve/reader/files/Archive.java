package dev.logsieve.reader.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.json.Bytes;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The members of a zip or tar archive, in the order in which they are stored. */
sealed interface Archive extends Closeable permits TarArchive, ZipArchive {
  /**
   * A member that is not a folder.
   *
   * @param storedName has a character for each byte, unless the archive says that it is Unicode. So
   *     two names in an unknown encoding stay apart.
   * @param isSpecial whether it is a link or a device, and so has no bytes of its own
   * @param bytes closing them leaves the archive open
   */
  record Member(String storedName, boolean isSpecial, InputStream bytes) {
    /** The name to show. Most programs store UTF-8 without saying so. */
    String name() {
      byte[] bytes = storedName.getBytes(ISO_8859_1);
      return storedName.chars().allMatch(each -> each <= 0xff)
              && Bytes.isUtf8(Arrays.copyOf(bytes, bytes.length + Bytes.PADDING), 0, bytes.length)
          ? new String(bytes, UTF_8)
          : storedName;
    }
  }

  /** Returns null at the end. The member before it can no longer be read. */
  @Nullable Member next() throws IOException;

  /** Throws unless what follows an archive is only zeros and white space. */
  static void checkOnlyPadding(String name, InputStream rest) throws IOException {
    for (int next = rest.read(); next >= 0; next = rest.read()) {
      if (next != 0 && !Character.isWhitespace(next)) {
        throw concatenated(name);
      }
    }
  }

  /** Other programs ignore such bytes, and with them any records that they hold. */
  static UserException concatenated(String name) {
    return UserException.data(
        "In " + name + ", other bytes follow the end of the archive.",
        "If several archives were concatenated, give each a file of its own.");
  }
}
