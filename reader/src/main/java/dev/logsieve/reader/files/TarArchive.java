package dev.logsieve.reader.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a tar archive in one pass. It adds the checks that the library leaves out: each header's
 * checksum, that the archive has its end marker, and that nothing follows it.
 */
final class TarArchive implements Archive {
  private static final int RECORD_BYTES = 512;

  /** The type of a folder in GNU's incremental archives. Its data is a list of its files. */
  private static final byte LISTED_FOLDER = 'D';

  private final String name;
  private final InputStream source;
  private final TarArchiveInputStream entries;
  private boolean hasEndMarker;

  TarArchive(String name, InputStream bytes) {
    this.name = name;
    InputStream buffered = new BufferedInputStream(bytes, 1 << 16);
    // In a sparse member, the library takes a short read for the end of an extent.
    this.source =
        new BlockStream() {
          @Override
          public int read(byte[] target, int offset, int length) throws IOException {
            int count = buffered.readNBytes(target, offset, length);
            return count == 0 && length > 0 ? -1 : count;
          }

          @Override
          public void close() throws IOException {
            buffered.close();
          }
        };
    this.entries =
        new TarArchiveInputStream(source, RECORD_BYTES, RECORD_BYTES, ISO_8859_1.name(), true) {
          // The library also takes the end of the stream, given as null, for the archive's end.
          @Override
          protected boolean isEOFRecord(byte @Nullable [] record) {
            boolean isEnd = super.isEOFRecord(record);
            hasEndMarker |= isEnd && record != null;
            return isEnd;
          }
        };
  }

  @Override
  public @Nullable Member next() throws IOException {
    for (ArchiveEntry next = entries.getNextEntry(); next != null; next = entries.getNextEntry()) {
      TarArchiveEntry entry = (TarArchiveEntry) next;
      if (!entry.isCheckSumOK()) {
        throw new IOException("the checksum of a member's header is wrong");
      }
      if (entry.getLinkFlag() == LISTED_FOLDER) {
        // The library skips no data of a member whose name ends in a slash.
        entry.setName("listing");
      } else if (!entry.isDirectory() && !isLinkToItself(entry)) {
        return new Member(entry.getName(), isSpecial(entry), CloseShieldInputStream.wrap(entries));
      }
    }
    if (!hasEndMarker) {
      throw new IOException("it has no end marker, so members may be missing");
    }
    Archive.checkOnlyPadding(name, source);
    return null;
  }

  /** GNU tar stores a file that it was given twice as a link to itself. */
  private static boolean isLinkToItself(TarArchiveEntry entry) {
    return entry.isLink()
        && Objects.equals(
            FilenameUtils.normalize(entry.getLinkName()), FilenameUtils.normalize(entry.getName()));
  }

  private static boolean isSpecial(TarArchiveEntry entry) {
    return entry.isSymbolicLink()
        || entry.isLink()
        || entry.isFIFO()
        || entry.isCharacterDevice()
        || entry.isBlockDevice();
  }

  @Override
  public void close() throws IOException {
    entries.close();
  }
}
