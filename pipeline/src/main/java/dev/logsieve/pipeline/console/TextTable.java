package dev.logsieve.pipeline.console;

import static java.util.stream.Collectors.joining;

import dev.logsieve.reader.error.Messages;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Rows of text in aligned columns, for a terminal. */
public final class TextTable {
  public static final int USUAL_WIDTH = 60;

  private TextTable() {}

  /** The first row is the header. A column of numbers is aligned on the right. */
  public static String of(List<List<String>> rows) {
    return of(rows, USUAL_WIDTH);
  }

  /** Formats a result's rows as a table. A cell that is longer than {@code width} is cut. */
  public static String of(String[] columns, List<Row> rows, int width) {
    List<List<String>> table = new ArrayList<>();
    table.add(List.of(columns));
    rows.forEach(
        row ->
            table.add(
                IntStream.range(0, row.size()).mapToObj(index -> cell(row.get(index))).toList()));
    return of(table, width);
  }

  /** A DOUBLE has no exponent where it is readable without. */
  private static String cell(@Nullable Object value) {
    if (value instanceof Double number
        && Math.abs(number) < 1e21
        && (number == 0 || Math.abs(number) > 1e-15)) {
      return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }
    return value instanceof BigDecimal exact ? exact.toPlainString() : String.valueOf(value);
  }

  private static String of(List<List<String>> rows, int longest) {
    List<StringBuilder> lines = rows.stream().map(row -> new StringBuilder()).toList();
    for (int column = 0; column < rows.get(0).size(); column++) {
      int index = column;
      List<String> cells =
          rows.stream()
              .map(row -> StringUtils.abbreviate(Messages.plain(row.get(index)), longest))
              .toList();
      int width = cells.stream().mapToInt(String::length).max().orElse(0);
      boolean numeric =
          cells.stream()
              .skip(1)
              .allMatch(cell -> cell.matches("null|-|-?[\\d.,E-]+( ?[a-zA-Z]{1,3})?"));
      for (int row = 0; row < cells.size(); row++) {
        String cell = cells.get(row);
        lines
            .get(row)
            .append("  ")
            .append(numeric ? StringUtils.leftPad(cell, width) : StringUtils.rightPad(cell, width));
      }
    }
    return lines.stream().map(line -> line.toString().stripTrailing()).collect(joining("\n"));
  }
}
