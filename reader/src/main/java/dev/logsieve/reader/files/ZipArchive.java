package dev.logsieve.reader.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads a zip archive by the directory at its end, as unzip does, since the members' own headers
 * need not say how long they are. It adds the checks that the library leaves out: each member's
 * CRC, that the directory is whole, and that the file is not several archives.
 */
final class ZipArchive implements Archive {
  /** The parts of an Excel, Word or OpenDocument file, which is a zip archive too. */
  private static final Pattern OFFICE =
      Pattern.compile(
          "\\[Content_Types]\\.xml|_rels/\\.rels|(xl|docProps)/.*\\.(xml|rels)|mimetype");

  private static final String MEMBER_SIGNATURE = "PK\3\4";
  private static final String END_SIGNATURE = "PK\5\6";

  /** A member's header ends with the lengths of its name and its extra fields, which follow it. */
  private static final int HEADER_BYTES = 30;

  // The record that ends an archive. A comment of up to 64 KiB may follow it.
  private static final int END_BYTES = 22;
  private static final int END_COUNT_OFFSET = 10;
  private static final int END_COMMENT_OFFSET = 20;
  private static final int LARGEST_SHORT = 0xffff;

  private final String name;
  private final SeekableByteChannel channel;
  private @Nullable ZipFile zip;
  private Iterator<ZipArchiveEntry> entries = Collections.emptyIterator();
  private @Nullable ZipArchiveEntry entry;
  private CheckedInputStream member =
      new CheckedInputStream(InputStream.nullInputStream(), new CRC32());

  /** The archive has no end record, as when it is still being copied. */
  static final class Unfinished extends IOException {
    private static final long serialVersionUID = 1;

    Unfinished() {
      super("it does not end in a directory of its members");
    }
  }

  ZipArchive(String name, SeekableByteChannel channel) {
    this.name = name;
    this.channel = channel;
  }

  /**
   * For a zip inside another layer. Its copy is private, and on Unix never has a name on the disk.
   */
  static SeekableByteChannel copyToDisk(InputStream bytes) throws IOException {
    SeekableByteChannel copy =
        Files.newByteChannel(
            Files.createTempFile("logsieve", ".zip"),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
    try {
      bytes.transferTo(Channels.newOutputStream(copy));
      return copy;
    } catch (IOException | RuntimeException failure) {
      copy.close();
      throw failure;
    }
  }

  @Override
  public @Nullable Member next() throws IOException {
    if (zip == null) {
      zip = open();
    }
    finishMember();
    while (entries.hasNext()) {
      ZipArchiveEntry next = entries.next();
      if (!next.isDirectory()) {
        checkReadable(zip, next);
        entry = next;
        member = new CheckedInputStream(zip.getInputStream(next), new CRC32());
        return new Member(
            next.getName(), next.isUnixSymlink(), CloseShieldInputStream.wrap(member));
      }
    }
    return null;
  }

  private ZipFile open() throws IOException {
    int count = readEndRecord();
    ZipFile opened = new ZipFile(channel, "the directory", ISO_8859_1.name(), true, true);
    List<ZipArchiveEntry> all = Collections.list(opened.getEntriesInPhysicalOrder());
    if (count != LARGEST_SHORT && count != (all.size() & LARGEST_SHORT)) {
      throw new IOException("its directory lacks some members");
    }
    checkNothingComesBefore(opened, all);
    entries = all.iterator();
    return opened;
  }

  /**
   * Of several archives in one file, the directory is that of the last, which lacks the first
   * member.
   */
  private void checkNothingComesBefore(ZipFile opened, List<ZipArchiveEntry> all)
      throws IOException {
    String header = read(0, HEADER_BYTES);
    if (header.startsWith(MEMBER_SIGNATURE)) {
      if (!all.isEmpty()) {
        checkReadable(opened, all.get(0));
        // The library finds a member's data only when it is opened.
        opened.getInputStream(all.get(0)).close();
      }
      int data =
          HEADER_BYTES + shortAt(header, HEADER_BYTES - 4) + shortAt(header, HEADER_BYTES - 2);
      if (all.isEmpty() || all.get(0).getDataOffset() != data) {
        throw Archive.concatenated(name);
      }
    }
  }

  /** Returns the low 16 bits of the number of members. Only zeros may follow the record. */
  private int readEndRecord() throws IOException {
    int length = (int) Math.min(channel.size(), END_BYTES + LARGEST_SHORT);
    String tail = read(channel.size() - length, length);
    int record = tail.lastIndexOf(END_SIGNATURE, length - END_BYTES);
    int end =
        record < 0
            ? Integer.MAX_VALUE
            : record + END_BYTES + shortAt(tail, record + END_COMMENT_OFFSET);
    if (end > length) {
      throw new Unfinished();
    }
    if (!StringUtils.containsOnly(tail.substring(end), '\0')) {
      throw Archive.concatenated(name);
    }
    return shortAt(tail, record + END_COUNT_OFFSET);
  }

  /** Returns a character for each byte. */
  private String read(long offset, int length) throws IOException {
    return new String(
        Channels.newInputStream(channel.position(offset)).readNBytes(length), ISO_8859_1);
  }

  private static int shortAt(String bytes, int offset) {
    return bytes.charAt(offset) | bytes.charAt(offset + 1) << Byte.SIZE;
  }

  private void checkReadable(ZipFile opened, ZipArchiveEntry next) {
    if (OFFICE.matcher(next.getName()).matches()) {
      throw UserException.data(
          name + " is a workbook or another office document, not text.", "Save it as CSV.");
    }
    if (!opened.canReadEntryData(next)) {
      throw UserException.data(
          name
              + " has a member that is encrypted, or compressed by an unusual method: "
              + Messages.printable(next.getName())
              + ".",
          "Unpack the archive first.");
    }
  }

  private void finishMember() throws IOException {
    if (entry != null) {
      IOUtils.consume(member);
      member.close();
      if (entry.getCrc() != member.getChecksum().getValue()) {
        throw new IOException("the CRC of " + entry.getName() + " is wrong");
      }
      entry = null;
    }
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(member, zip, channel);
  }
}
