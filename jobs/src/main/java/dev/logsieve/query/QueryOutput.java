package dev.logsieve.query;

import static org.apache.spark.sql.functions.col;

import dev.logsieve.pipeline.expression.Expressions;
import dev.logsieve.pipeline.output.write.OutputFormat;
import dev.logsieve.pipeline.output.write.PartitionFolder;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.spark.Plans;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.rows.Schemas;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** How a query's rows are laid out in folders and files. */
final class QueryOutput {
  private QueryOutput() {}

  static void checkColumns(StructType schema, QueryJob job) {
    List<String> columns = List.of(schema.fieldNames());
    // A class runs only once, and some parameters of SQL have no stand-in. For those, names are
    // searched.
    for (String value : job.parameters().named().values()) {
      for (int index = 0; index < columns.size(); index++) {
        if (value.length() > 3
            && !(job.code() instanceof UserSql sql && sql.text().contains(value))
            && columns.get(index).contains("(")
            && columns.get(index).contains(value)) {
          throw QueryErrors.namedAfterAParameter(index);
        }
      }
    }
    checkStorable(schema, job.format());
    for (String partition : job.partitions()) {
      if (!ArrayUtils.contains(schema.fieldNames(), partition)) {
        throw UserException.usage(
            "The query's result has no column "
                + partition
                + " to partition by"
                + Messages.suggestionOrStop(partition, columns),
            "Select it, with AS if it is an expression.");
      }
    }
  }

  static void checkStorable(StructType schema, OutputFormat format) {
    List<String> columns = List.of(schema.fieldNames());
    try {
      if (format != OutputFormat.TABLE) {
        Expressions.distinctNames(columns);
        checkType(schema, format);
      }
    } catch (IllegalArgumentException wrong) {
      throw UserException.usage(
          "The query's result cannot be stored: " + wrong.getMessage() + ".",
          "Its columns are " + Messages.some(columns, 50) + ".");
    }
  }

  private static void checkType(DataType type, OutputFormat format) {
    if (type instanceof StructType struct) {
      checkDistinct(struct);
    }
    // Spark would write any other key in its internal form, such as a day's number.
    if (type instanceof MapType map
        && format != OutputFormat.PARQUET
        && !(map.keyType() instanceof StringType
            || map.keyType() instanceof NumericType
            || map.keyType().equals(DataTypes.BooleanType))) {
      throw new IllegalArgumentException(
          "in text, a map's keys cannot be " + map.keyType().sql() + "; cast them to STRING");
    }
    Schemas.parts(type).forEach(part -> checkType(part, format));
  }

  /** A struct of the input may have both id and ID, which ingest stores too. */
  private static void checkDistinct(StructType struct) {
    if (Set.copyOf(List.of(struct.fieldNames())).size() < struct.size()) {
      throw new IllegalArgumentException(struct.sql() + " has a name twice; rename one with AS");
    }
  }

  /** Gathers each partition's rows into few files, unless the query has put them in an order. */
  static Dataset<Row> partitioned(Dataset<Row> rows, QueryJob job) {
    List<String> partitions = job.partitions();
    if (partitions.isEmpty()) {
      return rows;
    }
    List<String> quoted = partitions.stream().map(Schemas::quote).toList();
    Dataset<Row> checked = rows;
    for (String partition : partitions) {
      if (rows.schema().apply(partition).dataType() instanceof StringType) {
        checked = checked.filter(fitsAFolder(partition, !job.isTable()));
      }
    }
    if (!Plans.isSorted(rows)) {
      return Result.rebalance(checked, quoted);
    }
    // The writer's own sort, by partition alone, would shuffle rows when it spills.
    String place = "place" + UUID.randomUUID().toString().replace('-', '_');
    return checked
        .withColumn(place, functions.monotonically_increasing_id())
        .sortWithinPartitions(
            Stream.concat(quoted.stream(), Stream.of(place))
                .map(functions::col)
                .toArray(Column[]::new))
        .drop(place);
  }

  private static Column fitsAFolder(String column, boolean isOnlyCopy) {
    PartitionFolder folder = new PartitionFolder(column, isOnlyCopy);
    UDF1<String, Boolean> check =
        value -> {
          String problem = value == null ? null : folder.problem(UTF8String.fromString(value));
          if (problem != null) {
            throw UserException.data(
                "A value of "
                    + column
                    + " cannot be a folder's name, as "
                    + problem
                    + ": '"
                    + Messages.printable(value)
                    + "'",
                value.isEmpty()
                    ? "Keep the column, and partition by a copy such as nullif(zip, '') AS area. Or"
                        + " write a table."
                    : "Shorten or replace such values in the query.");
          }
          return true;
        };
    // Being non-deterministic keeps it from seeing rows that the query goes on to drop.
    return functions
        .udf(check, DataTypes.BooleanType)
        .asNondeterministic()
        .apply(col(Schemas.quote(column)));
  }
}
