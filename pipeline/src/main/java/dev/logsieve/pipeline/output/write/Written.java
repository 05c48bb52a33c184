package dev.logsieve.pipeline.output.write;

import dev.logsieve.pipeline.output.write.format.FileFormat;
import java.util.BitSet;
import java.util.List;

/**
 * A result that is written, and that no reader sees yet.
 *
 * @param writer "logsieve" or "spark"
 * @param files those from logsieve's writer. Spark's does not name its files.
 * @param nullLeaves the paths of the Parquet columns that are null in every row
 */
public record Written(long rows, String writer, List<WrittenFile> files, List<String> nullLeaves) {
  public static Written bySpark(long rows) {
    return new Written(rows, "spark", List.of(), List.of());
  }

  public static Written of(List<WrittenFile> files, FileFormat format) {
    long rows = files.stream().mapToLong(WrittenFile::rows).sum();
    BitSet filled = new BitSet();
    files.forEach(file -> filled.or(file.filledLeaves()));
    return new Written(rows, "logsieve", files, rows == 0 ? List.of() : format.nullLeaves(filled));
  }
}
