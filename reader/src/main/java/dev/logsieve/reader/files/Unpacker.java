package dev.logsieve.reader.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Takes the codecs and archives off a split, and gives each {@link Content} inside. A member's name
 * is only ever shown, and never becomes a path.
 */
public final class Unpacker implements Closeable {
  /** How many names of skipped members are kept. */
  public static final int MOST_SKIPPED = 1000;

  private static final int MOST_LAYERS = 4;

  /**
   * Compressed bytes that end too early are damaged, as after a power cut, if they end in zeros or
   * have many near their end. A decoder makes text of the zeros, which may look like records. After
   * zeros further from the end, it notices the damage itself.
   */
  private static final Pattern ZEROS_OF_DAMAGE = Pattern.compile("\\x00{8}\\z|\\x00{64}");

  private static final int NEAR_THE_END = 512;

  /** The size of a compressed file that is unpacked by a thread of its own. */
  static final int WORTH_A_THREAD = 16 << 20;

  private final Storage storage;
  private final Split split;
  private final boolean readsAll;

  private final FileBytes stored;
  private final Deque<OpenArchive> archives = new ArrayDeque<>();
  private final List<String> skipped = new ArrayList<>();

  /** The unpackers that {@link #reread} has opened, by their reader's number. */
  private final Map<Integer, Unpacker> twins = new HashMap<>();

  private @Nullable InputStream current;
  private int contentCount;
  private boolean isPlain;
  private boolean wasCut;

  /**
   * An archive whose members are being read.
   *
   * @param layers counts the archive itself, and the wrappings around it
   * @param names the hashes of the names of its members so far
   */
  private record OpenArchive(Layer layer, Archive members, int layers, Set<Long> names) {}

  /** The compressed bytes below one wrapping. It explains what goes wrong in unpacking them. */
  private final class Layer extends BlockStream {
    private final String name;
    private final Wrapping wrapping;
    private final InputStream packed;

    /** A member of an archive can still be on its way only if the archive itself is cut short. */
    private final boolean isInArchive = !archives.isEmpty();

    private boolean ranOut;
    private final byte[] lastBytes = " ".repeat(NEAR_THE_END).getBytes(ISO_8859_1);
    private boolean isCut;

    Layer(String name, Wrapping wrapping, InputStream packed) {
      this.name = name;
      this.wrapping = wrapping;
      this.packed = packed;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      int count = packed.read(target, offset, length);
      ranOut = count < 0;
      int taken = Math.min(count, NEAR_THE_END);
      if (taken > 0) {
        System.arraycopy(lastBytes, taken, lastBytes, 0, NEAR_THE_END - taken);
        System.arraycopy(target, offset + count - taken, lastBytes, NEAR_THE_END - taken, taken);
      }
      return count;
    }

    private boolean mayBeCut(IOException damage) {
      return ranOut
          && Wrapping.mayBeCut(damage)
          && (wrapping.isArchive()
              || !ZEROS_OF_DAMAGE.matcher(new String(lastBytes, ISO_8859_1)).find());
    }

    /**
     * In an incremental load, a step that fails for lack of bytes gives {@code atCut}, since the
     * rest may be on its way.
     */
    <T> T unpacking(IOSupplier<T> step, T atCut) throws IOException {
      return isCut
          ? atCut
          : stored.unpacking(
              name,
              wrapping,
              () -> {
                try {
                  return step.get();
                } catch (IOException damage) {
                  if (!(mayBeCut(damage) || damage instanceof ZipDirectory.Unfinished)
                      || !split.isIncremental()
                      || (isInArchive && !wasCut)) {
                    throw damage;
                  }
                  isCut = true;
                  wasCut = true;
                  return atCut;
                }
              });
    }

    /** What comes out of this layer, with any damage explained. */
    InputStream checked(InputStream unpacked) {
      return new BlockStream() {
        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
          return unpacking(() -> unpacked.read(target, offset, length), -1);
        }

        @Override
        public void close() throws IOException {
          unpacked.close();
        }
      };
    }

    @Override
    public void close() throws IOException {
      packed.close();
    }
  }

  /** For a caller that may stop early, as a sample does. */
  public Unpacker(Storage storage, Split split) throws IOException {
    this(storage, split, false);
  }

  /** For a caller that reads all of the split. A gzip file may then be inflated in one step. */
  public static Unpacker ofAll(Storage storage, Split split) throws IOException {
    return new Unpacker(storage, split, true);
  }

  private Unpacker(Storage storage, Split split, boolean readsAll) throws IOException {
    this.storage = storage;
    this.split = split;
    this.readsAll = readsAll;
    this.stored = open(Content.openingOffset(split.start()));
  }

  /** The members so far that may hold data, but are hidden or are links. */
  public List<String> skipped() {
    return skipped;
  }

  private FileBytes open(long offset) throws IOException {
    return FileBytes.open(storage, split, offset);
  }

  /** Whether a file is compressed or an archive, going by its first bytes. */
  public static boolean isPacked(Storage storage, InputFile file) throws IOException {
    try (InputStream bytes = FileBytes.open(storage, Split.whole(file), 0)) {
      return Wrapping.of(bytes.readNBytes(Wrapping.HEAD_BYTES), file.path().getName()).isPresent();
    }
  }

  /** The next content, or null if there is no more. The one before it can no longer be read. */
  public @Nullable Content next() throws IOException {
    Content content = null;
    if (current == null) {
      current = stored;
      String name = Storage.display(split.path());
      content =
          split.start() > 0
              ? new Content(name, stored, split.start(), split.end(), this::open)
              : unwrap(name, name, stored, 0);
    }
    while (content == null && !archives.isEmpty()) {
      content = nextMember(archives.element());
    }
    contentCount++;
    isPlain = content != null && content.isPlain();
    return content;
  }

  /**
   * Opens the current content once more, at an offset. Each reader may do that once for a content.
   * The bytes are closed with this unpacker.
   */
  public InputStream reread(int reader, long offset) throws IOException {
    Unpacker twin = twins.get(reader);
    if (twin == null) {
      twin = new Unpacker(storage, split, readsAll);
      twins.put(reader, twin);
    }
    if (isPlain) {
      return twin.stored.seek(offset);
    }
    Content content = null;
    while (twin.contentCount < contentCount) {
      content = twin.next();
    }
    InputStream bytes = content == null ? InputStream.nullInputStream() : content.bytes();
    IOUtils.skip(bytes, offset);
    return bytes;
  }

  private @Nullable Content nextMember(OpenArchive archive) throws IOException {
    if (current != stored) {
      IOUtils.close(current);
      current = stored;
    }
    Archive.Member member =
        archive
            .layer
            .unpacking(
                () -> Optional.ofNullable(archive.members.next()), Optional.<Archive.Member>empty())
            .orElse(null);
    if (member == null) {
      archives.pop().members.close();
      return null;
    }
    String name =
        archive.layer.name
            + "!/"
            + Messages.printable(StringUtils.removeStart(member.name(), "./"));
    List<String> parts =
        Stream.of(StringUtils.split(member.storedName(), "/\\"))
            .filter(part -> !part.matches("\\.\\.?"))
            .toList();
    boolean isSkipped = member.isSpecial() || parts.stream().anyMatch(Lister::isHidden);
    checkIsNew(archive, member, name, isSkipped);
    if (isSkipped) {
      // macOS adds a member ._NAME with each file's attributes.
      if (skipped.size() < MOST_SKIPPED
          && parts.stream().noneMatch(part -> Lister.isMarker(part) || part.startsWith("._"))) {
        skipped.add(name);
      }
      return null;
    }
    return unwrap(name, member.name(), archive.layer.checked(member.bytes()), archive.layers);
  }

  /** Throws if unpacking would replace a member that was read by this one. */
  private static void checkIsNew(
      OpenArchive archive, Archive.Member member, String name, boolean isSkipped) {
    long hash = Fingerprint.hash(("/" + member.name()).replaceAll("(/\\.?(?=/))+", ""));
    if (isSkipped ? archive.names.contains(hash) : !archive.names.add(hash)) {
      throw UserException.data(
          name + " is in its archive twice, as after tar -u. Reading both would repeat records.",
          "Unpack the archive, which keeps the later one, and give logsieve the unpacked files.");
    }
  }

  /** Returns null if it comes to an archive, which is then the innermost open one. */
  private @Nullable Content unwrap(String name, String fileName, InputStream wrapped, int layers)
      throws IOException {
    PushbackInputStream bytes = new PushbackInputStream(wrapped, Wrapping.HEAD_BYTES);
    current = bytes;
    byte[] head = bytes.readNBytes(Wrapping.HEAD_BYTES);
    bytes.unread(head);
    Wrapping wrapping = Wrapping.of(head, fileName).orElse(null);
    if (wrapping == null) {
      return layers == 0
          ? new Content(name, bytes, 0, split.end(), this::open)
          : Content.whole(name, bytes);
    }
    if (layers == MOST_LAYERS) {
      throw UserException.data(
          name + " is wrapped in more than " + MOST_LAYERS + " layers of compression and archives.",
          "Unpack the outer ones first.");
    }

    Layer layer = new Layer(name, wrapping, bytes);
    if (wrapping.isArchive()) {
      Archive members =
          wrapping == Wrapping.TAR
              ? new TarArchive(name, layer)
              : new ZipArchive(name, seekable(bytes, layers));
      archives.push(new OpenArchive(layer, members, layers + 1, new HashSet<>()));
      current = stored;
      return null;
    }
    InputStream decoded =
        layer.unpacking(() -> decode(layer, head, layers), InputStream.nullInputStream());
    InputStream unpacked = layer.checked(decoded);
    // An incremental load must know in which member of an archive a cut is, so it does not read
    // ahead.
    boolean isLarge = layers == 0 && split.bytes() >= WORTH_A_THREAD && !split.isIncremental();
    return unwrap(
        name,
        wrapping.withoutEnding(fileName),
        isLarge ? new ReadAhead(unpacked) : unpacked,
        layers + 1);
  }

  private InputStream decode(Layer layer, byte[] head, int layers) throws IOException {
    Optional<InputStream> whole =
        readsAll && layers == 0 && layer.wrapping == Wrapping.GZIP
            ? WholeGzip.decode(layer, split.fileLength())
            : Optional.empty();
    return whole.isPresent() ? whole.get() : layer.wrapping.decode(layer, head);
  }

  private RandomBytes seekable(InputStream bytes, int layers) throws IOException {
    if (layers == 0) {
      return RandomBytes.of(stored, split.fileLength());
    }
    try (bytes) {
      return RandomBytes.copyOf(bytes);
    }
  }

  /**
   * Whether the compressed bytes have ended too early. That is an error unless the load is
   * incremental.
   */
  public boolean wasCut() {
    return wasCut;
  }

  /** Whether the current content is compressed or a member, and has not been found cut short. */
  public boolean isWholeAndCompressed() {
    return !isPlain && !wasCut;
  }

  /** The hash of the last stored bytes before the file's listed length. */
  public long hashOfLast(int count) throws IOException {
    try (InputStream last = open(Math.max(0, split.fileLength() - count))) {
      byte[] bytes = last.readNBytes(count);
      return Fingerprint.hash(bytes, 0, bytes.length);
    }
  }

  public Split split() {
    return split;
  }

  @Override
  public void close() throws IOException {
    try (stored) {
      IOUtils.close(twins.values().toArray(Closeable[]::new));
      IOUtils.close(current);
      while (!archives.isEmpty()) {
        archives.pop().members.close();
      }
    }
  }
}
