package dev.logsieve.reader.files;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.commons.compress.archivers.zip.ZipMethod;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.deflate64.Deflate64CompressorInputStream;
import org.apache.commons.compress.utils.BoundedInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a zip archive by its directory, as unzip does, since the members' own headers need not say
 * how long they are. It checks each member's CRC.
 */
final class ZipArchive implements Archive {
  /** The parts of an Excel or Word file, which is a zip archive too. */
  private static final Pattern OFFICE =
      Pattern.compile("\\[Content_Types]\\.xml|_rels/\\.rels|(xl|docProps)/.*\\.(xml|rels)");

  private static final String FIRST_OF_OPEN_DOCUMENT = "mimetype";
  private static final int HEADER_SIGNATURE = 0x04034b50;

  /** A member's header ends with the lengths of its name and its extra fields, which follow it. */
  private static final int HEADER_BYTES = 30;

  private final String name;
  private final RandomBytes file;
  private final Inflater inflater = new Inflater(true);
  private @Nullable ZipDirectory directory;
  private ZipDirectory.@Nullable Entry entry;
  private CheckedInputStream member =
      new CheckedInputStream(InputStream.nullInputStream(), new CRC32());

  ZipArchive(String name, RandomBytes file) {
    this.name = name;
    this.file = file;
  }

  @Override
  public @Nullable Member next() throws IOException {
    if (directory == null) {
      directory = new ZipDirectory(name, file);
      // Of several archives in one file, the directory is that of the last.
      if (directory.shift > 0
          && ZipDirectory.read(file.from(0), Integer.BYTES).getInt() == HEADER_SIGNATURE) {
        throw Archive.concatenated(name);
      }
    }
    finishMember();
    do {
      entry = directory.next();
    } while (entry != null && entry.name().endsWith("/"));
    if (entry == null) {
      return null;
    }
    if (OFFICE.matcher(entry.name()).matches()
        || (entry.offset() == 0 && entry.name().equals(FIRST_OF_OPEN_DOCUMENT))) {
      throw UserException.data(
          name + " is a workbook or another office document, not text.", "Save it as CSV.");
    }
    member = new CheckedInputStream(open(entry), new CRC32());
    return new Member(entry.name(), entry.isLink(), CloseShieldInputStream.wrap(member));
  }

  private InputStream open(ZipDirectory.Entry next) throws IOException {
    InputStream bytes = file.from(next.offset());
    ByteBuffer header = ZipDirectory.read(bytes, HEADER_BYTES);
    if (header.getInt(0) != HEADER_SIGNATURE) {
      throw new IOException("the header of " + next.name() + " is damaged");
    }
    bytes.skipNBytes((long) header.getChar(HEADER_BYTES - 4) + header.getChar(HEADER_BYTES - 2));
    int bufferBytes = (int) Math.min(1 << 16, next.storedBytes() + 1);
    InputStream stored = new BoundedInputStream(bytes, next.storedBytes());
    inflater.reset();
    ZipMethod method = next.isEncrypted() ? null : ZipMethod.getMethodByCode(next.method());
    return switch (Objects.requireNonNullElse(method, ZipMethod.UNKNOWN)) {
      case STORED -> stored;
      case DEFLATED -> new InflaterInputStream(stored, inflater, bufferBytes);
      case ENHANCED_DEFLATED ->
          new Deflate64CompressorInputStream(new BufferedInputStream(stored, bufferBytes));
      case BZIP2 -> new BZip2CompressorInputStream(new BufferedInputStream(stored, bufferBytes));
      default ->
          throw UserException.data(
              name
                  + " has a member that is encrypted, or compressed by an unusual method: "
                  + Messages.printable(next.name())
                  + ".",
              "Unpack the archive first.");
    };
  }

  private void finishMember() throws IOException {
    if (entry != null) {
      IOUtils.consume(member);
      member.close();
      if (entry.crc() != member.getChecksum().getValue()) {
        throw new IOException("the CRC of " + entry.name() + " is wrong");
      }
    }
  }

  @Override
  public void close() throws IOException {
    inflater.end();
    IOUtils.close(member, file);
  }
}
