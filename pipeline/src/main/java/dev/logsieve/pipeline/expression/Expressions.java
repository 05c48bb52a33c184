package dev.logsieve.pipeline.expression;

import dev.logsieve.reader.error.Values;
import dev.logsieve.reader.pushdown.Comparison;
import dev.logsieve.reader.rows.FieldPath;
import dev.logsieve.reader.rows.SourceColumn;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;

/**
 * The one parser for groups, metrics and conditions. It checks names and types against the schema,
 * and says what is wrong with an IllegalArgumentException.
 */
public final class Expressions {
  private static final Pattern CALL = Pattern.compile("(\\w+)\\s*\\(");
  private static final Pattern AND = Pattern.compile("(?i)(and\\b|&&)");
  private static final Pattern AS = Pattern.compile("(?i)(as)(?=[\\s`])");
  private static final Pattern DISTINCT = Pattern.compile("(?i)(distinct)\\s+(?=[^\\s)])");
  private static final Pattern EVERY_ROW = Pattern.compile("([*1])(?=\\s*\\))");
  private static final Pattern BARE_VALUE = Pattern.compile("([^\\s,)]+)");

  private final StructType schema;
  private final ZoneId zone;

  /** {@code zone} is that of a time in a condition that names none. */
  public Expressions(StructType schema, ZoneId zone) {
    this.schema = schema;
    this.zone = zone;
  }

  public List<NamedTerm> groups(String text) {
    return text.isBlank() ? List.of() : list(text, this::group);
  }

  public List<Metric> metrics(String text) {
    return list(text, this::metric);
  }

  /** Column names, in backticks if they are unusual. */
  public static List<String> names(String text) {
    return text.isBlank() ? List.of() : distinctNames(list(text, Cursor::name));
  }

  /** Paths of fields, which need not be in any schema. */
  public static List<FieldPath> paths(String text) {
    return text.isBlank() ? List.of() : list(text, Cursor::field);
  }

  public Condition condition(String text) {
    Cursor cursor = new Cursor(text);
    Condition condition = condition(cursor);
    if (!cursor.atEnd()) {
      throw cursor.expected(
          cursor.take(AND).isPresent()
              ? "one condition (give each its own --where), but another is"
              : "nothing more");
    }
    return condition;
  }

  /** Refuses two columns that a reader which ignores letter case could not tell apart. */
  public static List<String> distinctNames(List<String> names) {
    Set<String> taken = new HashSet<>();
    for (String name : names) {
      if (!taken.add(name.toLowerCase(Locale.ROOT))) {
        throw new IllegalArgumentException(
            "two columns are named " + name + "; rename one with AS");
      }
    }
    return names;
  }

  private static <T> List<T> list(String text, Function<Cursor, T> item) {
    Cursor cursor = new Cursor(text);
    List<T> items = new ArrayList<>();
    do {
      items.add(item.apply(cursor));
    } while (cursor.take(","));
    if (!cursor.atEnd()) {
      throw cursor.expected("','");
    }
    return List.copyOf(items);
  }

  private Term term(Cursor cursor) {
    Optional<String> function = cursor.take(CALL);
    List<Term.Kind> functions =
        List.copyOf(EnumSet.complementOf(EnumSet.of(Term.Kind.VALUE, Term.Kind.NORMALIZED)));
    Term.Kind kind = function.map(name -> function(name, functions)).orElse(Term.Kind.VALUE);
    FieldPath field = cursor.field();
    if (function.isPresent()) {
      cursor.expect(")");
    }
    if (function.isPresent() && SourceColumn.is(field.keys().get(0), schema)) {
      throw new IllegalArgumentException(
          function.get() + " takes a field of the record, not " + field);
    }
    boolean isUnknown =
        Stream.of(schema.fields())
            .anyMatch(
                column ->
                    column.name().equals(field.keys().get(0))
                        && column.dataType().equals(Term.UNKNOWN));
    return new Term(kind, field, isUnknown ? Term.UNKNOWN : field.typeIn(schema));
  }

  private static <E extends Enum<E>> E function(String name, List<E> known) {
    List<String> names = known.stream().map(kind -> kind.name().toLowerCase(Locale.ROOT)).toList();
    int index = names.indexOf(name.toLowerCase(Locale.ROOT));
    if (index < 0) {
      throw Values.wrong(name, "one of the functions " + String.join(", ", names));
    }
    return known.get(index);
  }

  private NamedTerm group(Cursor cursor) {
    Term term = term(cursor).scalar();
    return new NamedTerm(alias(cursor).orElse(term.defaultName()), term);
  }

  private static Optional<String> alias(Cursor cursor) {
    return cursor.take(AS).map(as -> cursor.name());
  }

  private Metric metric(Cursor cursor) {
    String name = cursor.take(CALL).orElseThrow(() -> cursor.expected("a metric such as count(*)"));
    Metric.Kind kind = function(name, List.of(Metric.Kind.values()));
    if (kind == Metric.Kind.COUNT && cursor.take(DISTINCT).isPresent()) {
      kind = Metric.Kind.COUNT_DISTINCT;
    }
    Term term = null;
    Condition condition = null;
    if (kind == Metric.Kind.COUNT_IF) {
      condition = condition(cursor);
    } else if (kind != Metric.Kind.COUNT) {
      term = term(cursor).scalar();
    } else if (cursor.take(EVERY_ROW).isEmpty()) {
      term = term(cursor);
    }
    double fraction = kind == Metric.Kind.PERCENTILE ? fraction(cursor) : 0;
    cursor.expect(")");
    String defaultName = kind.label() + (term == null ? "" : "_" + term.defaultName());
    return new Metric(alias(cursor).orElse(defaultName), kind, term, condition, fraction);
  }

  private static double fraction(Cursor cursor) {
    cursor.expect(",");
    String text = cursor.take(BARE_VALUE).orElse("");
    if (!text.matches("0?\\.\\d+|[01](\\.0*)?")) {
      throw Values.wrong(text, "a fraction from 0 to 1, such as 0.95");
    }
    return Double.parseDouble(text);
  }

  private Condition condition(Cursor cursor) {
    Term term = term(cursor).scalar();
    Comparison operator = operator(cursor);
    String value;
    if (cursor.sees("'")) {
      value = cursor.quoted('\'');
    } else if (term.type() instanceof NumericType || term.type().equals(DataTypes.BooleanType)) {
      value = cursor.take(BARE_VALUE).orElseThrow(() -> cursor.expected("a value"));
    } else {
      throw cursor.expected("a value in single quotes");
    }
    return new Condition(term, operator, Literals.parse(value, term, operator, zone));
  }

  private static Comparison operator(Cursor cursor) {
    if (cursor.take("<>")) {
      return Comparison.NOT_EQUAL;
    }
    if (cursor.take("==")) {
      return Comparison.EQUAL;
    }
    for (Comparison operator : Comparison.values()) {
      if (cursor.take(operator.symbol())) {
        return operator;
      }
    }
    throw cursor.expected("one of = != < <= > >=");
  }
}
