package dev.logsieve.pipeline.output.table;

import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.reader.rows.FieldPath;
import java.time.Duration;
import java.util.Optional;
import org.apache.spark.sql.types.StructType;

/**
 * What the user asks of a table's maintenance. It loads without Iceberg's jar.
 *
 * @param keep how long rows, rejects and records stay; empty for ever
 * @param timeColumn ages the rows in place of load_date
 * @param keepHistory how long old snapshots stay; empty for the table's own setting
 * @param retype the types that some fields are to have; it may have no field
 * @param times how a rescued time is read
 */
public record Upkeep(
    Optional<Duration> keep,
    Optional<FieldPath> timeColumn,
    Optional<Duration> keepHistory,
    StructType retype,
    TimeFormat times,
    boolean isDryRun) {

  /** Whether no file may keep a deleted row. */
  boolean erases() {
    return keepHistory.filter(Duration::isZero).isPresent();
  }
}
