package dev.logsieve.ingest;

import dev.logsieve.pipeline.expression.Expressions;
import dev.logsieve.pipeline.expression.NamedTerm;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import org.apache.commons.collections4.ListUtils;
import org.apache.spark.sql.types.StructType;

/**
 * The columns of an ingest's result.
 *
 * @param schema the fields that are kept and the new columns, before any becomes a partition
 */
public record IngestColumns(StructType schema, List<NamedTerm> partitions) implements Serializable {
  /** Says with an IllegalArgumentException what is wrong with the partitions. */
  static IngestColumns of(StructType schema, String partitionBy, ZoneId zone) {
    IngestColumns columns =
        new IngestColumns(schema, new Expressions(schema, zone).groups(partitionBy));
    Expressions.distinctNames(columns.partitionNames());
    List<NamedTerm> stored = columns.stored();
    if (stored.isEmpty()) {
      throw new IllegalArgumentException("leaves no column to store in the files");
    }
    for (NamedTerm partition : columns.partitions) {
      stored.forEach(column -> Expressions.distinctNames(List.of(column.name(), partition.name())));
    }
    return columns;
  }

  /** A column that is itself a partition moves into the folder names. */
  List<NamedTerm> stored() {
    return ListUtils.subtract(NamedTerm.allOf(schema), partitions);
  }

  /** Partitions come last. */
  public List<NamedTerm> all() {
    return ListUtils.union(stored(), partitions);
  }

  /** Whether a partition is one of the columns, and no copy or function of one. */
  boolean isMoved(NamedTerm partition) {
    return NamedTerm.allOf(schema).contains(partition);
  }

  public List<String> partitionNames() {
    return partitions.stream().map(NamedTerm::name).toList();
  }
}
