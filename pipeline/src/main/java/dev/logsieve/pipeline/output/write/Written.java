package dev.logsieve.pipeline.output.write;

import java.util.List;

/**
 * A result that is written, and that no reader sees yet.
 *
 * @param writer "logsieve" or "spark"
 * @param files those from logsieve's writer. Spark's does not name its files.
 */
public record Written(long rows, String writer, List<WrittenFile> files) {
  public static Written of(List<WrittenFile> files) {
    return new Written(files.stream().mapToLong(WrittenFile::rows).sum(), "logsieve", files);
  }
}
