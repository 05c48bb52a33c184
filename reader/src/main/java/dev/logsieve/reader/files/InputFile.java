package dev.logsieve.reader.files;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.Path;

/**
 * A file to read.
 *
 * @param argument the typed path that first reached it
 * @param modified in milliseconds since 1970
 * @param blocks empty where the file system has no hosts to prefer
 * @param progress empty, except in an incremental load. There it has one for the file, or one for
 *     each member of an archive.
 */
public record InputFile(
    String argument,
    Path path,
    long length,
    long modified,
    List<BlockLocation> blocks,
    List<Progress> progress) {
  /** Roughly how much logs shrink when they are compressed. It only guides the sizing of tasks. */
  private static final int EXPANSION = 6;

  public InputFile(
      String argument, Path path, long length, long modified, List<BlockLocation> blocks) {
    this(argument, path, length, modified, blocks, List.of());
  }

  /** Returns the file as an incremental load reads it. A compressed one must resume at 0. */
  public InputFile with(List<Progress> loaded) {
    return new InputFile(argument, path, length, modified, blocks, loaded);
  }

  /** Where reading starts. */
  public long start() {
    return progress.isEmpty() ? 0 : progress.get(0).resume();
  }

  /** The stored bytes that are read. */
  public long bytes() {
    return length - start();
  }

  /** A guess from the file's extension. Only its first bytes can tell for certain. */
  public boolean looksCompressed() {
    return start() == 0
        && Wrapping.named(path.getName()).filter(wrapping -> wrapping != Wrapping.TAR).isPresent();
  }

  /** A guess at the uncompressed size of what is read. */
  public long weight() {
    return looksCompressed() ? length * EXPANSION : bytes();
  }

  /** At most so many files that are not empty, evenly from the first to the last. */
  public static List<InputFile> spread(List<InputFile> all, int most) {
    List<InputFile> files = all.stream().filter(file -> file.length() > 0).toList();
    int count = Math.min(most, files.size());
    return IntStream.range(0, count)
        .mapToObj(
            index -> files.get((int) ((long) index * (files.size() - 1) / Math.max(1, count - 1))))
        .toList();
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
