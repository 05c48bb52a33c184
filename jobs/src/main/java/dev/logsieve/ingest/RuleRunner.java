package dev.logsieve.ingest;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.error.SparkMessages;
import dev.logsieve.pipeline.expression.Term;
import dev.logsieve.pipeline.spark.RowExpression;
import dev.logsieve.reader.json.Bytes;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.records.JsonRecord;
import dev.logsieve.reader.rows.ColumnProjection;
import dev.logsieve.reader.rows.Schemas;
import dev.logsieve.reader.scan.Cell;
import dev.logsieve.reader.scan.Counts;
import dev.logsieve.reader.scan.DecodedRow;
import dev.logsieve.reader.scan.SplitAccount;
import dev.logsieve.reader.scan.TextViews;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Runs the rules on the records of one split, and counts those that are excluded. */
final class RuleRunner {

  private final boolean hasSecrets;
  private final Evaluation[] exclusions;
  private final Evaluation[] requirements;
  private final Evaluation[] columns;
  private final Map<String, Long> excludedBySource = new HashMap<>();
  private String file = "";
  private String source = "";

  /** One rule, with its value for the current record. */
  private final class Evaluation {
    final Rule rule;
    final RowExpression expression;
    final DecodedRow inputs;
    final Cell value;

    /** Whether it reads only what is the same for all of a file's records. */
    final boolean isPerFile;

    boolean isCurrent;
    @Nullable Rejection failure;
    long excluded;

    Evaluation(
        RuleCompiler.Compiled compiled, Function<Term, Cell> cells, ColumnProjection record) {
      rule = compiled.rule();
      expression = compiled.expression();
      inputs = new DecodedRow(compiled.inputs().stream().map(cells).toList());
      value = new Cell(compiled.type());
      isPerFile = expression.inputs().stream().allMatch(record::isSameInAFile);
    }

    /** Returns whether it has a value. If not, {@link #failure} says why. */
    boolean evaluate() {
      if (!isCurrent) {
        failure = null;
        try {
          value.set(expression.evaluate(inputs));
          if ((value.kind == Cell.Kind.TEXT || value.kind == Cell.Kind.OBJECT)
              && !isStorable(value.get(), expression.type())) {
            failure =
                Rejection.byRule(
                    rule.name() + " gave text that is not UTF-8, or a map with a key twice", "");
          }
        } catch (Exception | StackOverflowError error) {
          failure =
              Rejection.byRule(
                  rule.name() + " failed with " + SparkMessages.kind(error),
                  hasSecrets
                      ? ""
                      : StringUtils.abbreviate(
                          RuleCompiler.message(error).replaceFirst("^\\[[\\w.]+] ", ""), 500));
        }
        isCurrent = isPerFile;
      }
      return failure == null;
    }
  }

  /** {@code cells} finds the cell that has a field of the current record. */
  RuleRunner(IngestProjection projection, Function<Term, Cell> cells) {
    hasSecrets = projection.hasSecrets();
    Function<Rule.Kind, Evaluation[]> ofKind =
        kind ->
            projection.rules().stream()
                .filter(compiled -> compiled.rule().kind() == kind)
                .map(compiled -> new Evaluation(compiled, cells, projection.record()))
                .toArray(Evaluation[]::new);
    exclusions = ofKind.apply(Rule.Kind.EXCLUDE);
    requirements = ofKind.apply(Rule.Kind.REQUIRE);
    columns = ofKind.apply(Rule.Kind.COLUMN);
  }

  /** The cell in which {@link #run} leaves the new column of this name, if there is one. */
  Optional<Cell> column(String name) {
    return Stream.of(columns)
        .filter(column -> column.rule.name().equals(name))
        .map(column -> column.value)
        .findFirst();
  }

  /** This record comes next. */
  void enter(JsonRecord record) {
    if (!file.equals(record.file())) {
      file = record.file();
      source = record.source();
      Stream.of(exclusions, requirements, columns)
          .flatMap(Stream::of)
          .forEach(rule -> rule.isCurrent = false);
    }
  }

  /**
   * Returns false if the record is excluded. An exclusion that is true wins over another's error.
   */
  boolean run() throws Rejection {
    Rejection failure = null;
    for (Evaluation exclusion : exclusions) {
      if (!exclusion.evaluate()) {
        failure = failure != null ? failure : exclusion.failure;
      } else if (exclusion.value.isTrue()) {
        exclusion.excluded++;
        excludedBySource.merge(source, 1L, Long::sum);
        return false;
      }
    }
    if (failure != null) {
      throw failure;
    }
    for (Evaluation requirement : requirements) {
      evaluateOrReject(requirement);
      if (requirement.value.isFalse()) {
        throw Rejection.byRule(requirement.rule.name() + " is false", "");
      }
    }
    for (Evaluation column : columns) {
      evaluateOrReject(column);
    }
    return true;
  }

  /**
   * Spark lets a STRING have any bytes and a map repeat a key, which the strategies and the formats
   * would store in different ways.
   */
  private static boolean isStorable(@Nullable Object value, DataType type) {
    if (value instanceof UTF8String text) {
      Slice bytes = TextViews.slice(text);
      return Bytes.isUtf8(bytes.bytes(), bytes.start(), bytes.end());
    }
    List<DataType> parts = Schemas.parts(type);
    if (value instanceof InternalRow row) {
      return IntStream.range(0, parts.size())
          .allMatch(index -> isStorable(row.get(index, parts.get(index)), parts.get(index)));
    }
    if (value instanceof MapData map) {
      return Stream.of(map.keyArray().toObjectArray(parts.get(0))).distinct().count()
              == map.numElements()
          && areStorable(map.keyArray(), parts.get(0))
          && areStorable(map.valueArray(), parts.get(1));
    }
    return !(value instanceof ArrayData array) || areStorable(array, parts.get(0));
  }

  private static boolean areStorable(ArrayData array, DataType type) {
    return IntStream.range(0, array.numElements())
        .allMatch(index -> isStorable(array.get(index, type), type));
  }

  private static void evaluateOrReject(Evaluation rule) throws Rejection {
    if (!rule.evaluate()) {
      throw requireNonNull(rule.failure);
    }
  }

  void finish(SplitAccount account) {
    Stream.of(exclusions)
        .forEach(
            exclusion ->
                account.tally(Counts.EXCLUDED + exclusion.rule.name(), exclusion.excluded));
    excludedBySource.forEach(account::exclude);
  }
}
