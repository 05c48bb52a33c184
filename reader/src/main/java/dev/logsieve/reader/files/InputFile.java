package dev.logsieve.reader.files;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.Path;

/**
 * A file to read.
 *
 * @param argument the typed path that first reached it
 * @param blocks empty where the file system has no hosts to prefer
 */
public record InputFile(String argument, Path path, long length, List<BlockLocation> blocks) {
  /** Roughly how much logs shrink when they are compressed. It only guides the sizing of tasks. */
  private static final int EXPANSION = 6;

  /** A guess from the file's ending. Only its first bytes can tell for certain. */
  public boolean looksCompressed() {
    return Wrapping.named(path.getName()).filter(wrapping -> wrapping != Wrapping.TAR).isPresent();
  }

  /** A guess at the uncompressed size. */
  public long weight() {
    return looksCompressed() ? length * EXPANSION : length;
  }

  List<String> hostsAt(long offset) throws IOException {
    for (BlockLocation block : blocks) {
      if (offset < block.getOffset() + block.getLength()) {
        return List.of(block.getHosts());
      }
    }
    return List.of();
  }
}
