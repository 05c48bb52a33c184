package dev.logsieve.aggregate;

import dev.logsieve.pipeline.expression.Condition;
import java.io.Serializable;
import org.apache.spark.sql.Row;

/** A condition on one column of the scan. */
record ColumnCondition(int column, Condition condition) implements Serializable {
  boolean holdsFor(Row row) {
    return condition.holdsFor(row.get(column));
  }
}
