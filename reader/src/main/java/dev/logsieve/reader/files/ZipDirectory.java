package dev.logsieve.reader.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.IntStream;
import org.apache.commons.io.EndianUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The directory at the end of a zip archive, read one entry at a time. The libraries' readers keep
 * all of it in memory, which a million members would not fit.
 */
final class ZipDirectory {
  private static final int ENTRY_SIGNATURE = 0x02014b50;
  private static final int ENTRY_BYTES = 46;
  private static final String END_SIGNATURE = "PK\5\6";
  private static final int END_BYTES = 22;
  private static final int LONGEST_COMMENT = 0xffff;

  // A large archive has a second end record before the first, and a locator between them.
  private static final int ZIP64_END_SIGNATURE = 0x06064b50;
  private static final int ZIP64_END_BYTES = 56 + 20;
  private static final int ZIP64_FIELD = 1;

  /** A size or an offset with this value is in the entry's zip64 field. */
  private static final long IN_ZIP64 = 0xffffffffL;

  private static final int ENCRYPTED_FLAG = 1;
  private static final int UTF_8_FLAG = 1 << 11;
  private static final int UNIX_LINK_TYPE = 0xa;

  private final InputStream entries;

  /** How many bytes come before the archive, such as a program that unpacks it. */
  final long shift;

  private long bytesLeft;

  /**
   * One member.
   *
   * @param name as {@link Archive.Member#storedName}
   * @param offset of its own header in the file
   */
  record Entry(
      String name,
      boolean isLink,
      boolean isEncrypted,
      int method,
      long crc,
      long storedBytes,
      long offset) {}

  /** The archive has no end record, as when it is still being copied. */
  static final class Unfinished extends IOException {
    private static final long serialVersionUID = 1;

    Unfinished() {
      super("it does not end in a directory of its members");
    }
  }

  ZipDirectory(String name, RandomBytes file) throws IOException {
    long end = findEndRecord(name, file);
    ByteBuffer record = read(file.from(end), END_BYTES);
    long start = Integer.toUnsignedLong(record.getInt(16));
    bytesLeft = Integer.toUnsignedLong(record.getInt(12));
    ByteBuffer large =
        end < ZIP64_END_BYTES ? null : read(file.from(end - ZIP64_END_BYTES), ZIP64_END_BYTES);
    if (large != null && large.getInt(0) == ZIP64_END_SIGNATURE) {
      end -= ZIP64_END_BYTES;
      bytesLeft = large.getLong(40);
      start = large.getLong(48);
    }
    shift = end - bytesLeft - start;
    if (shift < 0 || start < 0 || bytesLeft < 0) {
      throw new IOException("its directory is not where its end says");
    }
    entries = new BufferedInputStream(file.from(end - bytesLeft), 1 << 16);
  }

  private static long findEndRecord(String name, RandomBytes file) throws IOException {
    int length = (int) Math.min(file.size(), END_BYTES + LONGEST_COMMENT);
    byte[] tail = IOUtils.readFully(file.from(file.size() - length), length);
    int record = new String(tail, ISO_8859_1).lastIndexOf(END_SIGNATURE, length - END_BYTES);
    int end =
        record < 0
            ? Integer.MAX_VALUE
            : record + END_BYTES + EndianUtils.readSwappedUnsignedShort(tail, record + 20);
    if (end > length) {
      throw new Unfinished();
    }
    Archive.checkOnlyPadding(name, new ByteArrayInputStream(tail, end, length - end));
    return file.size() - length + record;
  }

  static ByteBuffer read(InputStream bytes, int length) throws IOException {
    return ByteBuffer.wrap(IOUtils.readFully(bytes, length)).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Returns null at the end. */
  @Nullable Entry next() throws IOException {
    if (bytesLeft <= 0) {
      return null;
    }
    ByteBuffer fixed = read(entries, ENTRY_BYTES);
    if (fixed.getInt(0) != ENTRY_SIGNATURE) {
      throw new IOException("its directory is damaged");
    }
    byte[] name = IOUtils.readFully(entries, fixed.getChar(28));
    ByteBuffer large = zip64Field(read(entries, fixed.getChar(30)));
    entries.skipNBytes(fixed.getChar(32));
    bytesLeft -= ENTRY_BYTES + name.length + fixed.getChar(30) + fixed.getChar(32);

    // The zip64 field has the unpacked size, the stored size and the offset, each only if needed.
    long[] values =
        IntStream.of(24, 20, 42)
            .mapToLong(place -> Integer.toUnsignedLong(fixed.getInt(place)))
            .map(
                value ->
                    value == IN_ZIP64 && large.remaining() >= Long.BYTES ? large.getLong() : value)
            .toArray();
    int flags = fixed.getChar(8);
    return new Entry(
        new String(name, (flags & UTF_8_FLAG) != 0 ? UTF_8 : ISO_8859_1),
        fixed.getInt(38) >>> 28 == UNIX_LINK_TYPE,
        (flags & ENCRYPTED_FLAG) != 0,
        fixed.getChar(10),
        Integer.toUnsignedLong(fixed.getInt(16)),
        values[1],
        values[2] + shift);
  }

  /**
   * Moves to the data of that field, or to the end. Each field has a tag, a length and its data.
   */
  private static ByteBuffer zip64Field(ByteBuffer fields) {
    while (fields.remaining() >= Integer.BYTES) {
      int tag = fields.getChar();
      int length = fields.getChar();
      if (tag == ZIP64_FIELD) {
        break;
      }
      fields.position(Math.min(fields.limit(), fields.position() + length));
    }
    return fields;
  }
}
