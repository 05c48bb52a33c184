package dev.logsieve.pipeline.spark;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.execution.command.DescribeQueryCommand;
import scala.runtime.BoxedUnit;

/** Parses SQL and does no more. Spark's public way to parse SQL would also run a command. */
public final class Statements {
  private Statements() {}

  /** Throws if the text is no statement at all. */
  public static boolean isQuery(SparkSession spark, String sql) throws AnalysisException {
    ParserInterface parser = spark.sessionState().sqlParser();
    parser.parsePlan(sql);
    try {
      // The grammar decides, so no list of commands can fall behind it.
      return parser.parsePlan("DESCRIBE QUERY " + sql) instanceof DescribeQueryCommand;
    } catch (ParseException command) {
      return false;
    }
  }

  /**
   * Throws unless the text is one whole expression, so that it can be put into a query in brackets.
   */
  public static void checkExpression(SparkSession spark, String sql) throws AnalysisException {
    spark.sessionState().sqlParser().parseExpression(sql);
  }

  /**
   * Each call of an aggregate function in an expression, as it is written there. Those of
   * subqueries are left out. It throws unless the text is one whole expression.
   */
  public static List<String> aggregateCalls(SparkSession spark, String sql)
      throws AnalysisException {
    // The parser counts in code points.
    int[] text = sql.codePoints().toArray();
    Set<String> calls = new LinkedHashSet<>();
    spark
        .sessionState()
        .sqlParser()
        .parseExpression(sql)
        .foreach(
            part -> {
              if (isAggregate(part)) {
                int start = (Integer) part.origin().startIndex().get();
                calls.add(
                    new String(text, start, (Integer) part.origin().stopIndex().get() + 1 - start));
              }
              return BoxedUnit.UNIT;
            });
    return List.copyOf(calls);
  }

  /** The parser itself resolves a few functions, such as first. */
  private static boolean isAggregate(Expression part) {
    return part instanceof AggregateExpression
        || (part instanceof UnresolvedFunction call
            && FunctionRegistry.builtin()
                .lookupFunction(new FunctionIdentifier(call.prettyName()))
                .exists(function -> function.getGroup().equals("agg_funcs")));
  }
}
