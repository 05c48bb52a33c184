package dev.logsieve.pipeline.job;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.pushdown.Pushdown;
import dev.logsieve.reader.rows.ColumnProjection;
import dev.logsieve.reader.rows.Projection;
import java.util.Optional;

/**
 * The work that a job leaves to its scan.
 *
 * @param merged present if the scan's rows are blocks of groups, which this merges
 */
public record ScanWork(Pushdown pushdown, Optional<MergedGroups> merged) {
  public static final ScanWork NONE = new ScanWork(Pushdown.NONE, Optional.empty());

  /** Groups travel in blocks. An aggregate over everything does not, as each task has one row. */
  public static ScanWork of(Pushdown work, Engine engine, FileListing input, boolean sumsAsText) {
    boolean hasGroups = work.groupings().size() == 1 && work.groupings().get(0).hasKeys();
    return new ScanWork(
        work,
        hasGroups
            ? Optional.of(new MergedGroups(BlockShuffle.blocks(work, engine, input), sumsAsText))
            : Optional.empty());
  }

  /** What the scan makes of the decoded columns. A task holds about {@code memory} bytes. */
  public Projection applyTo(ColumnProjection columns, long memory) {
    return merged
        .map(groups -> groups.blocks().applyTo(columns, memory))
        .orElseGet(() -> pushdown.applyTo(columns, memory));
  }
}
