package dev.logsieve.reader.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.ArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The members of a zip or tar archive, in one pass. It adds the checks that the library's streams
 * leave out: each zip member's CRC, each tar header's checksum, that the archive has its end
 * marker, and that nothing follows it.
 */
final class Archive implements Closeable {
  private static final int TAR_RECORD = 512;
  private static final int ZIP_READ_AHEAD = 512;

  /** The parts of an Excel, Word or OpenDocument file, which is a zip archive too. */
  private static final Pattern OFFICE =
      Pattern.compile(
          "\\[Content_Types]\\.xml|_rels/\\.rels|(xl|docProps)/.*\\.(xml|rels)|mimetype");

  private final String name;
  private final InputStream source;
  private final NeverEnding given;
  private final ArchiveInputStream entries;
  private @Nullable ArchiveEntry entry;
  private CheckedInputStream member;

  Archive(String name, Wrapping format, InputStream bytes) {
    this.name = name;
    this.source = new BufferedInputStream(bytes, 1 << 16);
    this.given = new NeverEnding(source, format == Wrapping.ZIP ? ZIP_READ_AHEAD : 0);
    this.entries =
        format == Wrapping.ZIP
            ? new ZipArchiveInputStream(given, UTF_8.name(), true, true)
            : new TarArchiveInputStream(given, TAR_RECORD, UTF_8.name());
    this.member = new CheckedInputStream(entries, new CRC32());
  }

  /**
   * Moves to the next member that is not a folder, and returns its name. Returns null at the end.
   */
  @Nullable String next() throws IOException {
    do {
      advance();
    } while (entry != null && entry.isDirectory());
    if (entry == null) {
      if (given.dataEnd > entries.getBytesRead() || Concatenation.skipPadding(source)) {
        throw UserException.data(
            "In " + name + ", other bytes follow the end of the archive.",
            "If several archives were concatenated, give each a file of its own.");
      }
      return null;
    }
    if (entry instanceof ZipArchiveEntry && OFFICE.matcher(entry.getName()).matches()) {
      throw UserException.data(
          name + " is a workbook or another office document, not text.", "Save it as CSV.");
    }
    if (!entries.canReadEntryData(entry)) {
      throw UserException.data(
          name
              + " has a member that is encrypted, or packed by an unusual method: "
              + Messages.printable(entry.getName())
              + ".",
          "Unpack the archive first.");
    }
    return entry.getName();
  }

  private void advance() throws IOException {
    ArchiveEntry last = entry;
    if (last != null) {
      IOUtils.consume(member);
    }
    entry = entries.getNextEntry();
    // A zip member's CRC may come after its data, so only now is it certain to be known.
    if (last instanceof ZipArchiveEntry zipped
        && zipped.getCrc() != member.getChecksum().getValue()) {
      throw new IOException("the CRC of " + last.getName() + " is wrong");
    }
    if (entry instanceof TarArchiveEntry header && !header.isCheckSumOK()) {
      throw new IOException("the checksum of a member's header is wrong");
    }
    member = new CheckedInputStream(entries, new CRC32());
  }

  /** Whether the member is a link or a device, and so has no bytes of its own. */
  boolean isSpecial() {
    return entry instanceof TarArchiveEntry tar
        && (tar.isSymbolicLink()
            || tar.isLink()
            || tar.isFIFO()
            || tar.isCharacterDevice()
            || tar.isBlockDevice());
  }

  /** The current member's bytes. Closing them leaves the archive open. */
  InputStream member() {
    return CloseShieldInputStream.wrap(member);
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(entries, source);
  }

  /**
   * A whole archive has an end marker, so its reader never reaches the end of the stream. The
   * library takes that for the end of the archive, so this fails there instead. The zip reader
   * reads ahead, and first gets some filler that is valid nowhere.
   */
  private static final class NeverEnding extends BlockStream {
    private final InputStream source;
    private int filler;
    private long position;

    /** The offset after the last byte that it has read and that is not padding. */
    long dataEnd;

    NeverEnding(InputStream source, int filler) {
      this.source = source;
      this.filler = filler;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      int count = source.read(target, offset, length);
      if (count >= 0) {
        int data = count;
        while (data > 0 && target[offset + data - 1] == 0) {
          data--;
        }
        dataEnd = data > 0 ? position + data : dataEnd;
        position += count;
        return count;
      }
      if (filler == 0) {
        throw new IOException("it ends too early");
      }
      count = Math.min(length, filler);
      Arrays.fill(target, offset, offset + count, (byte) 0xff);
      filler -= count;
      return count;
    }
  }
}
