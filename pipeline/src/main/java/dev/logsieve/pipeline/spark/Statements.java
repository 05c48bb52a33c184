package dev.logsieve.pipeline.spark;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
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
   * Some SQL, cut at its semicolons.
   *
   * @param ended the statements that have their semicolon, without it
   * @param rest what follows them. It is empty if that is only space and comments.
   */
  public record Script(List<String> ended, String rest) {
    public List<String> all() {
      return rest.isEmpty() ? ended : ListUtils.union(ended, List.of(rest));
    }
  }

  /** Spark's own lexer decides, so a semicolon in quotes or in a comment ends nothing. */
  public static Script split(String sql) {
    int[] text = sql.codePoints().toArray();
    List<String> ended = new ArrayList<>();
    int start = -1;
    SqlBaseLexer lexer = lexer(sql);
    for (Token token : lexer.getAllTokens()) {
      if (token.getText().equals(";")) {
        if (start >= 0) {
          ended.add(new String(text, start, token.getStartIndex() - start).strip());
        }
        start = -1;
      } else if (token.getChannel() == Token.DEFAULT_CHANNEL
          || (lexer.has_unclosed_bracketed_comment && token.getStopIndex() == text.length - 1)) {
        start = start < 0 ? token.getStartIndex() : start;
        // A quote that is never closed is a token of its own.
        if (List.of("'", "\"", "`").contains(token.getText())) {
          break;
        }
      }
    }
    return new Script(ended, start < 0 ? "" : new String(text, start, text.length - start).strip());
  }

  /** Whether SQL may name this view. A name that is worked out, by IDENTIFIER, may be any. */
  public static boolean mayName(String sql, String view) {
    String previous = "";
    for (Token token : lexer(sql).getAllTokens()) {
      String word = StringUtils.unwrap(token.getText(), '`');
      if (word.equals("IDENTIFIER") || (word.equalsIgnoreCase(view) && !previous.equals("."))) {
        return true;
      }
      previous = token.getChannel() == Token.DEFAULT_CHANNEL ? word : previous;
    }
    return false;
  }

  /** The grammar's keywords are in upper case. */
  private static SqlBaseLexer lexer(String sql) {
    int[] upper = sql.codePoints().map(Character::toUpperCase).toArray();
    SqlBaseLexer lexer =
        new SqlBaseLexer(CharStreams.fromString(new String(upper, 0, upper.length)));
    lexer.removeErrorListeners();
    return lexer;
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
