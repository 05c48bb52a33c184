package dev.logsieve.reader.pushdown;

import dev.logsieve.reader.rows.FolderColumns;
import dev.logsieve.reader.rows.Schemas;
import dev.logsieve.reader.scan.Cell;
import dev.logsieve.reader.scan.DecodedRow;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.types.StructType;

/**
 * Tells from a folder's path that no row in it can pass a query's filters. Whatever it does not
 * know, of a column or of a kind of filter, it takes to be possible.
 */
public record FolderFilter(FolderColumns columns, List<Predicate> filters) {
  public boolean mayMatch(Path folder) {
    if (filters.stream()
        .flatMap(filter -> Stream.of(filter.references()))
        .noneMatch(name -> columns.has(name.fieldNames()[0]))) {
      return true;
    }
    Map<String, Optional<Object>> values = columns.known(folder);
    StructType known = Schemas.without(columns.schema(), name -> !values.containsKey(name));
    DecodedRow row = new DecodedRow(known);
    values.forEach((name, value) -> row.cell(known.fieldIndex(name)).set(value.orElse(null)));
    return filters.stream().allMatch(filter -> mayGive(true, filter, row, known));
  }

  /** Null is neither true nor false, so NOT has to ask about false, and cannot just negate. */
  private static boolean mayGive(
      boolean wanted, Expression filter, DecodedRow row, StructType known) {
    String name = filter instanceof Predicate predicate ? predicate.name() : "";
    if (name.equals("NOT")) {
      return mayGive(!wanted, filter.children()[0], row, known);
    }
    if (name.equals("AND") || name.equals("OR")) {
      Stream<Expression> parts = Stream.of(filter.children());
      return wanted == name.equals("AND")
          ? parts.allMatch(part -> mayGive(wanted, part, row, known))
          : parts.anyMatch(part -> mayGive(wanted, part, row, known));
    }
    Optional<Formula> formula = new Translator(known, true).formula(filter);
    if (formula.isEmpty()) {
      return true;
    }
    Evaluator evaluator = new Evaluator(row, known);
    Cell result = evaluator.cellOf(formula.get());
    evaluator.run();
    return wanted ? result.isTrue() : result.isFalse();
  }
}
