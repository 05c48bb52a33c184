package dev.logsieve.query;

import dev.logsieve.pipeline.job.Parameters;
import dev.logsieve.pipeline.spark.Statements;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.rows.Schemas;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** One Spark SQL query. */
record UserSql(String text) implements UserCode {
  UserSql {
    if (text.isBlank()) {
      throw new IllegalArgumentException("the SQL is empty");
    }
    if (text.contains("${date}")) {
      throw new IllegalArgumentException(
          "nothing is pasted into SQL, so write :date, with no quotes, in place of ${date}");
    }
  }

  @Override
  public Dataset<Row> apply(Dataset<Row> logs, Parameters parameters) {
    SparkSession spark = logs.sparkSession();
    spark.conf().set("spark.sql.variable.substitute", false);
    try {
      if (!Statements.isQuery(spark, text)) {
        throw UserException.usage(
            "The SQL is a command, not a query.",
            "Give one SELECT over logs. logsieve writes its rows to --output, and takes Spark's"
                + " settings by --set.");
      }
    } catch (AnalysisException invalid) {
      throw QueryErrors.wrong(invalid, this);
    }
    Dataset<Row> rows = analyze(spark, parameters);
    return parameters.hasSecrets() ? withSafeNames(rows, parameters) : rows;
  }

  /**
   * A mistake that remains with stand-ins is reported from those, so its message can be shown
   * whole.
   */
  private Dataset<Row> analyze(SparkSession spark, Parameters parameters) {
    try {
      return spark.sql(text, parameters.values());
    } catch (Exception failure) {
      if (failure instanceof AnalysisException wrong && parameters.hasSecrets()) {
        try {
          spark.sql(text, parameters.withNamesAsValues().values());
        } catch (Exception again) {
          if (again instanceof AnalysisException same
              && Objects.equals(same.getErrorClass(), wrong.getErrorClass())) {
            throw QueryErrors.wrong(same, this)
                .edited(
                    message ->
                        message + " Above, each parameter's name is shown in place of its value.");
          }
        }
      }
      throw failure;
    }
  }

  /**
   * Spark names a column after its expression. With stand-ins, that gives {@code concat(:salt,
   * id)}.
   */
  private Dataset<Row> withSafeNames(Dataset<Row> rows, Parameters parameters) {
    StructType own = rows.schema();
    StructType safe = columnsWithStandIns(rows, parameters);
    for (int index = 0; index < own.size(); index++) {
      StructField column = own.fields()[index];
      boolean hasName =
          index < safe.size()
              && fieldNames(safe.fields()[index].dataType()).equals(fieldNames(column.dataType()))
              && (safe.fields()[index].name().equals(column.name())
                  || parameters.named().keySet().stream()
                      .map(name -> ":" + name)
                      .anyMatch(safe.fields()[index].name()::contains));
      if (!hasName) {
        throw QueryErrors.namedAfterAParameter(index);
      }
    }
    return rows.toDF(Arrays.copyOf(safe.fieldNames(), own.size()));
  }

  private static List<String> fieldNames(DataType type) {
    List<String> names =
        new ArrayList<>(
            type instanceof StructType struct ? List.of(struct.fieldNames()) : List.of());
    Schemas.parts(type).forEach(part -> names.addAll(fieldNames(part)));
    return names;
  }

  /**
   * Each parameter's name stands in for its value, or a number where Spark needs one, as in LIMIT.
   * A parameter for which neither works keeps its value: it is a name, a type or a format, and so a
   * part of the query.
   */
  private StructType columnsWithStandIns(Dataset<Row> rows, Parameters parameters) {
    Optional<StructType> allNamed = columns(rows.sparkSession(), parameters.withNamesAsValues());
    if (allNamed.isPresent()) {
      return allNamed.get();
    }
    Parameters replaced = parameters;
    StructType columns = rows.schema();
    for (Map.Entry<String, String> parameter : parameters.named().entrySet()) {
      for (String standIn :
          List.of(":" + parameter.getKey(), parameter.getValue().equals("1") ? "0" : "1")) {
        Parameters trial = replaced.with(parameter.getKey(), standIn);
        Optional<StructType> found = columns(rows.sparkSession(), trial);
        if (found.isPresent()) {
          replaced = trial;
          columns = found.get();
          break;
        }
      }
    }
    return columns;
  }

  private Optional<StructType> columns(SparkSession spark, Parameters standIns) {
    try {
      return Optional.of(spark.sql(text, standIns.values()).schema());
    } catch (Exception unfit) {
      return Optional.empty();
    }
  }
}
