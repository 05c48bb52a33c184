package dev.logsieve.pipeline.spark;

import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.execution.command.DescribeQueryCommand;

/** Parses SQL and does no more. Spark's public way to parse SQL would also run a command. */
public final class Statements {
  private Statements() {}

  /** Throws if the text is no statement at all. */
  public static boolean isQuery(SparkSession spark, String sql) throws ParseException {
    ParserInterface parser = spark.sessionState().sqlParser();
    parser.parsePlan(sql);
    try {
      // The grammar decides, so no list of commands can fall behind it.
      return parser.parsePlan("DESCRIBE QUERY " + sql) instanceof DescribeQueryCommand;
    } catch (ParseException command) {
      return false;
    }
  }

  /** Throws unless the text is one whole expression. */
  public static Expression parseExpression(SparkSession spark, String sql) throws ParseException {
    return spark.sessionState().sqlParser().parseExpression(sql);
  }
}
