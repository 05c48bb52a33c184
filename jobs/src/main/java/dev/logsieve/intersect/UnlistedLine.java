package dev.logsieve.intersect;

import dev.logsieve.pipeline.output.write.format.BytesRow;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.spark.ViewRow;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * The row of {@link CandidateProjection} for a line that the filter ruled out. Such lines usually
 * go straight to a file, so the row's values are made only if the join asks for them.
 */
final class UnlistedLine extends ViewRow {
  private static final long serialVersionUID = 1;
  private final long id;
  private final transient Slice line;

  UnlistedLine(long id, Slice line) {
    this.id = id;
    this.line = line;
  }

  /** The row of the result, or null if the scanned row is one that the join has to see. */
  static @Nullable InternalRow resultOf(InternalRow scanned) {
    return scanned instanceof UnlistedLine unlisted ? new BytesRow(unlisted.line) : null;
  }

  @Override
  public int numFields() {
    return CandidateProjection.LINE + 1;
  }

  @Override
  public @Nullable Object genericGet(int column) {
    return switch (column) {
      case CandidateProjection.ID -> id;
      // No listed join key starts with a space. These match nothing, and spread over the reducers.
      case CandidateProjection.JOIN_KEY -> UTF8String.fromString(" " + id % 100_000);
      case CandidateProjection.LINE -> line.copy();
      default -> null;
    };
  }
}
