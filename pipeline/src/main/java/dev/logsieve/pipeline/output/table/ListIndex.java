package dev.logsieve.pipeline.output.table;

import dev.logsieve.pipeline.output.record.Beginning;
import dev.logsieve.pipeline.output.record.LoadedFile;
import dev.logsieve.reader.files.Fingerprint;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * The index of one part of a table's list: a few hashes for each entry, from which a load can tell
 * the entries that it needs without reading the others.
 *
 * @param list the part's name
 * @param previous the name of the part before it, or an empty text
 * @param forms the --records of its entries
 */
record ListIndex(String list, String previous, List<String> forms, List<Block> blocks) {
  private static final int ENTRY_BYTES = 2 * Long.BYTES + 3 * Integer.BYTES + 1;

  private static final int HAS_PATH = 1;
  private static final int HAS_CONTENT = 2;
  private static final int MAY_REPLACE = 4;

  /**
   * Some entries that are compressed together, at an offset of the part's file, and their hashes.
   */
  record Block(long offset, int length, ByteBuffer hashes) {
    static Block of(long offset, int length, List<LoadedFile> entries) {
      ByteBuffer hashes = ByteBuffer.allocate(entries.size() * ENTRY_BYTES);
      for (LoadedFile entry : entries) {
        Beginning beginning = entry.content().beginning();
        hashes
            .putLong(Fingerprint.hash(entry.path()))
            .putLong(entry.content().key())
            .putInt((int) beginning.first())
            .putInt((int) beginning.second())
            .putInt((int) beginning.head())
            .put(
                (byte)
                    ((entry.isHeld() ? 0 : HAS_PATH)
                        | (entry.isCopy() ? 0 : HAS_CONTENT)
                        | (entry.status() == LoadedFile.Status.NEW ? 0 : MAY_REPLACE)));
      }
      return new Block(offset, length, hashes);
    }

    /** The places of the entries that a search wants. */
    BitSet find(Search search) {
      BitSet found = new BitSet();
      for (int start = 0; start < hashes.capacity(); start += ENTRY_BYTES) {
        if (search.wants(hashes.position(start))) {
          found.set(start / ENTRY_BYTES);
        }
      }
      return found;
    }
  }

  /** Chooses entries. It is shown those of the newest part first. */
  sealed interface Search {
    /** The buffer stands at an entry's hashes. */
    boolean wants(ByteBuffer entry);

    default void endOfPart() {}
  }

  private static boolean has(ByteBuffer entry, int flag) {
    return (entry.get(entry.position() + ENTRY_BYTES - 1) & flag) != 0;
  }

  /** Finds the entries of each path in the newest part that has any. */
  static final class ByPath implements Search {
    private final Set<Long> wanted;
    private final List<Long> found = new ArrayList<>();

    ByPath(Set<String> paths) {
      this.wanted =
          paths.stream().map(Fingerprint::hash).collect(Collectors.toCollection(HashSet::new));
    }

    @Override
    public boolean wants(ByteBuffer entry) {
      return has(entry, HAS_PATH)
          && wanted.contains(entry.getLong(entry.position()))
          && found.add(entry.getLong());
    }

    @Override
    public void endOfPart() {
      found.forEach(wanted::remove);
      found.clear();
    }
  }

  /** Finds the newest entry of each content with a certain key or a similar beginning. */
  static final class ByContent implements Search {
    /**
     * A file of one record is the start of every log with that first line. A few of those prove as
     * much as all.
     */
    private static final int MOST_LONGER = 16;

    private final Set<Long> keys;
    private final Set<Beginning> similar;
    private final Set<Integer> firsts;
    private final Set<Long> replaced = new HashSet<>();
    private final Map<Integer, Integer> longerFound = new HashMap<>();

    ByContent(Set<Long> keys, Collection<Beginning> beginnings) {
      this.keys = new HashSet<>(keys);
      this.similar =
          beginnings.stream()
              .map(own -> new Beginning((int) own.first(), (int) own.second(), (int) own.head()))
              .flatMap(own -> own.keysOfSimilar().stream())
              .collect(Collectors.toSet());
      this.firsts = beginnings.stream().map(own -> (int) own.first()).collect(Collectors.toSet());
    }

    @Override
    public boolean wants(ByteBuffer entry) {
      if (!has(entry, HAS_CONTENT)) {
        return false;
      }
      boolean mayReplace = has(entry, MAY_REPLACE);
      long key = entry.position(entry.position() + Long.BYTES).getLong();
      int first = entry.getInt();
      boolean isNamed = keys.remove(key);
      if (!firsts.contains(first)) {
        return isNamed;
      }
      boolean isNewest = mayReplace ? replaced.add(key) : !replaced.contains(key);
      return isNamed
          || (isNewest && isSimilar(new Beginning(first, entry.getInt(), entry.getInt())));
    }

    private boolean isSimilar(Beginning beginning) {
      List<Beginning> matching = beginning.keys().stream().filter(similar::contains).toList();
      boolean isOnlyLonger =
          matching.size() == 1
              && matching.get(0).isOpenEnded()
              && (beginning.second() != 0 || beginning.head() != 0);
      return isOnlyLonger
          ? longerFound.merge((int) beginning.first(), 1, Integer::sum) <= MOST_LONGER
          : !matching.isEmpty();
    }
  }

  /** As a gzip file, for its checksum. Such files can be joined as they are. */
  byte[] stored() throws IOException {
    ByteArrayOutputStream stored = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(new GZIPOutputStream(stored))) {
      out.writeUTF(list);
      out.writeUTF(previous);
      out.writeInt(forms.size());
      for (String form : forms) {
        out.writeUTF(form);
      }
      out.writeInt(blocks.size());
      for (Block block : blocks) {
        out.writeLong(block.offset);
        out.writeInt(block.length);

        byte[] hashes = new byte[block.hashes.capacity()];
        block.hashes.get(0, hashes);
        out.writeInt(hashes.length);
        out.write(hashes);
      }
    }
    return stored.toByteArray();
  }

  /** Reads one or more that are stored end to end. */
  static List<ListIndex> read(byte[] stored) throws IOException {
    List<ListIndex> indexes = new ArrayList<>();
    DataInputStream in =
        new DataInputStream(
            new ByteArrayInputStream(
                new GZIPInputStream(new ByteArrayInputStream(stored), 1 << 16).readAllBytes()));
    while (in.available() > 0) {
      ListIndex index =
          new ListIndex(in.readUTF(), in.readUTF(), new ArrayList<>(), new ArrayList<>());
      for (int left = in.readInt(); left > 0; left--) {
        index.forms.add(in.readUTF());
      }
      for (int left = in.readInt(); left > 0; left--) {
        index.blocks.add(
            new Block(in.readLong(), in.readInt(), ByteBuffer.wrap(in.readNBytes(in.readInt()))));
      }
      indexes.add(index);
    }
    return indexes;
  }
}
