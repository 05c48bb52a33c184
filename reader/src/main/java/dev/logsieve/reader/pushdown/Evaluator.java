package dev.logsieve.reader.pushdown;

import dev.logsieve.reader.pushdown.Formula.Operator;
import dev.logsieve.reader.scan.Cell;
import dev.logsieve.reader.scan.DecodedRow;
import dev.logsieve.reader.scan.TextViews;
import dev.logsieve.reader.spark.MinuteCache;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Works out formulas for the record that was just decoded. Each formula gets a cell, and {@link
 * #run} fills them all.
 */
final class Evaluator {
  private final DecodedRow row;
  private final StructType schema;
  private final Map<Formula, Cell> cells = new HashMap<>();

  /** Each comes after those of its operands. */
  private Runnable[] steps = {};

  Evaluator(DecodedRow row, StructType schema) {
    this.row = row;
    this.schema = schema;
  }

  void run() {
    for (Runnable step : steps) {
      step.run();
    }
  }

  Cell cellOf(Formula formula) {
    if (formula instanceof Formula.Column column && column.path().keys().size() == 1) {
      return row.cell(schema.fieldIndex(column.path().lastKey()));
    }
    Cell known = cells.get(formula);
    if (known != null) {
      return known;
    }
    Cell result = new Cell(formula.type());
    cells.put(formula, result);
    if (formula instanceof Formula.Constant constant) {
      result.set(constant.value());
    } else {
      Runnable step = step(formula, result);
      steps = ArrayUtils.add(steps, step);
    }
    return result;
  }

  private Runnable step(Formula formula, Cell result) {
    if (formula instanceof Formula.Column column) {
      return nestedField(column.path().keys(), result);
    }
    if (formula instanceof Formula.TimePart part) {
      Cell time = cellOf(part.time());
      MinuteCache cache = new MinuteCache(part.function());
      return () -> {
        if (time.isNull()) {
          result.setNull();
        } else {
          result.setBits(cache.apply(time.bits()));
        }
      };
    }
    if (formula instanceof Formula.Compare compare) {
      Cell left = cellOf(compare.left());
      Cell right = cellOf(compare.right());
      Comparison comparison = compare.comparison();
      return () -> {
        if (left.isNull() || right.isNull()) {
          result.setNull();
        } else {
          result.setBoolean(comparison.holds(left.compare(right)));
        }
      };
    }
    return call((Formula.Call) formula, result);
  }

  private Runnable nestedField(List<String> keys, Cell result) {
    int[] places = new int[keys.size()];
    DataType[] types = new DataType[keys.size()];
    for (int depth = 0; depth < places.length; depth++) {
      StructType parent = depth == 0 ? schema : (StructType) types[depth - 1];
      places[depth] = parent.fieldIndex(keys.get(depth));
      types[depth] = parent.fields()[places[depth]].dataType();
    }
    return () -> {
      Object value = row;
      for (int depth = 0; depth < places.length && value != null; depth++) {
        value = ((InternalRow) value).get(places[depth], types[depth]);
      }
      result.set(value);
    };
  }

  private Runnable call(Formula.Call call, Cell result) {
    Cell[] operands = call.operands().stream().map(this::cellOf).toArray(Cell[]::new);
    Cell first = operands[0];
    Cell last = operands[operands.length - 1];
    return switch (call.operator()) {
      case STARTS_WITH, ENDS_WITH, CONTAINS -> {
        Operator operator = call.operator();
        yield () -> {
          if (first.isNull() || last.isNull()) {
            result.setNull();
          } else {
            result.setBoolean(holds(operator, first, last));
          }
        };
      }
      case NULL_SAFE_EQUAL ->
          () ->
              result.setBoolean(
                  (first.isNull() || last.isNull())
                      ? first.isNull() == last.isNull()
                      : first.compare(last) == 0);
      case IN -> in(first, List.of(operands).subList(1, operands.length), result);
      case IS_NULL -> () -> result.setBoolean(first.isNull());
      case IS_NOT_NULL -> () -> result.setBoolean(!first.isNull());
      case NOT -> () -> setTruth(result, first.isFalse(), first.isTrue());
      case AND ->
          () ->
              setTruth(result, first.isTrue() && last.isTrue(), first.isFalse() || last.isFalse());
      case OR ->
          () ->
              setTruth(result, first.isTrue() || last.isTrue(), first.isFalse() && last.isFalse());
      case CASE_WHEN -> () -> choose(operands, result);
      case TO_LONG -> () -> result.copy(first);
      case TO_TEXT ->
          () ->
              result.set(
                  first.isNull()
                      ? null
                      : UTF8String.fromString(LocalDate.ofEpochDay(first.bits()).toString()));
      case TO_DOUBLE ->
          () -> {
            if (first.isNull()) {
              result.setNull();
            } else {
              result.setDouble((double) first.bits());
            }
          };
    };
  }

  /** A condition that is neither true nor false is null. */
  private static void setTruth(Cell result, boolean isTrue, boolean isFalse) {
    if (isTrue || isFalse) {
      result.setBoolean(isTrue);
    } else {
      result.setNull();
    }
  }

  private static boolean holds(Operator operator, Cell left, Cell right) {
    return switch (operator) {
      case STARTS_WITH -> TextViews.of(left.text()).startsWith(TextViews.of(right.text()));
      case ENDS_WITH -> TextViews.of(left.text()).endsWith(TextViews.of(right.text()));
      default -> TextViews.of(left.text()).contains(TextViews.of(right.text()));
    };
  }

  private static Runnable in(Cell value, List<Cell> constants, Cell result) {
    boolean hasNull = constants.stream().anyMatch(Cell::isNull);
    Cell[] sorted =
        constants.stream()
            .filter(constant -> !constant.isNull())
            .sorted(Cell::compare)
            .toArray(Cell[]::new);
    return () -> {
      boolean isListed = !value.isNull() && Arrays.binarySearch(sorted, value, Cell::compare) >= 0;
      setTruth(result, isListed, !isListed && !value.isNull() && !hasNull);
    };
  }

  private static void choose(Cell[] operands, Cell result) {
    int index = 0;
    while (index + 1 < operands.length && !operands[index].isTrue()) {
      index += 2;
    }
    if (index < operands.length) {
      result.copy(operands[Math.min(index + 1, operands.length - 1)]);
    } else {
      result.setNull();
    }
  }
}
