package dev.logsieve.reader.pushdown;

import dev.logsieve.reader.rows.ColumnProjection;
import dev.logsieve.reader.rows.FieldPath;
import dev.logsieve.reader.rows.Projection;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The work that a scan does on the records that it accepts. Every field is decoded first, so this
 * changes no count or reject.
 *
 * @param filters all must be true
 * @param groupings each gets every record that passes. They must have the same schema. If there is
 *     none, the records are the rows.
 */
public record Pushdown(Set<Formula> filters, List<Grouping> groupings) implements Serializable {
  public static final Pushdown NONE = new Pushdown(Set.of(), List.of());

  /** What the groups of one task may take, if nothing calls for less. */
  public static final long USUAL_MEMORY = 32L << 20;

  List<FieldPath> fields() {
    return Stream.concat(filters.stream(), groupings.stream().flatMap(Grouping::formulas))
        .flatMap(Formula::fields)
        .distinct()
        .toList();
  }

  /** Does the work on a projection's rows. The groups of a task take about {@code memory} bytes. */
  public Projection applyTo(ColumnProjection columns, long memory) {
    return equals(NONE)
        ? columns
        : new ReducedProjection(
            columns,
            this,
            memory,
            groupings.isEmpty() ? columns.schema() : groupings.get(0).schema(),
            new ReducedProjection.AsRows(groupings));
  }

  /** For a plan. It shows no value, since one may be a secret parameter. */
  String describe() {
    return (groupings.isEmpty()
            ? "filtered"
            : filters.isEmpty() ? "pre-aggregated" : "filtered and pre-aggregated")
        + " inside the scan";
  }
}
