package dev.logsieve.pipeline.expression;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * Columns named c0, c1 and so on, so that no name of the user's has to be quoted in a job's SQL.
 */
public final class NumberedColumns {
  private NumberedColumns() {}

  public static String name(int column) {
    return "c" + column;
  }

  public static List<NamedTerm> of(List<Term> terms) {
    return IntStream.range(0, terms.size())
        .mapToObj(column -> new NamedTerm(name(column), terms.get(column)))
        .toList();
  }

  public static StructType schema(List<DataType> types) {
    return DataTypes.createStructType(
        IntStream.range(0, types.size())
            .mapToObj(column -> DataTypes.createStructField(name(column), types.get(column), true))
            .toList());
  }
}
