package dev.logsieve.reader.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import net.jpountz.xxhash.XXHash64;
import net.jpountz.xxhash.XXHashFactory;

/**
 * Stands for the first {@code length} uncompressed bytes of a file, by the XXH64 hashes of how they
 * end. Tables store these, so their meaning must never change.
 *
 * @param end of the last {@link Tail#END_BYTES}, which rules out most candidates cheaply
 * @param tail of the last {@link Tail#BYTES}, which for most files is all
 */
public record Fingerprint(long length, long end, long tail) implements Serializable {
  public static final Fingerprint EMPTY = new Fingerprint(0, 0, 0);

  private static final XXHash64 XXH64 = XXHashFactory.fastestJavaInstance().hash64();

  public static long hash(byte[] bytes, int start, int length) {
    return XXH64.hash(bytes, start, length, 0);
  }

  public static long hash(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return hash(bytes, 0, bytes.length);
  }
}
