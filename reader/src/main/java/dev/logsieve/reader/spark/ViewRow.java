package dev.logsieve.reader.spark;

import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;

/** A row that keeps no values of its own. A subclass gives them by {@code genericGet}. */
public abstract class ViewRow extends GenericInternalRow {
  private static final long serialVersionUID = 1;

  protected ViewRow() {
    super(0);
  }
}
