package dev.logsieve.query;

import dev.logsieve.pipeline.spark.Statements;
import dev.logsieve.reader.error.UserException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.parser.ParseException;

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
    } catch (ParseException invalid) {
      throw QueryErrors.wrong(invalid, this);
    }
    return spark.sql(text, parameters.values());
  }
}
