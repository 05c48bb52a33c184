package dev.logsieve.pipeline.output.write.format;

import dev.logsieve.reader.json.Bytes;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.json.TextBuffer;
import dev.logsieve.reader.scan.TextViews;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A row as RFC 4180 has it. Text that a spreadsheet would run as a formula gets an apostrophe
 * first.
 */
public final class CsvLine implements TextFormat.Line {
  /** The characters with which a formula can start. */
  public static final String FORMULA_STARTS = "-=+@\t\r";

  private final int[] stored;

  /** Null for a column of text. */
  private final @Nullable ScalarText[] scalars;

  CsvLine(StructType row, int[] stored) {
    this.stored = stored;
    this.scalars =
        IntStream.of(stored)
            .mapToObj(column -> row.fields()[column].dataType())
            .map(type -> ScalarText.canWrite(type) ? new ScalarText(type, false) : null)
            .toArray(ScalarText[]::new);
  }

  static void appendHeader(StructType row, int[] stored, TextBuffer text) {
    for (int index = 0; index < stored.length; index++) {
      appendCell(
          Slice.of(row.fields()[stored[index]].name()), index == 0, stored.length == 1, text);
      text.append(index + 1 < stored.length ? ',' : '\n');
    }
  }

  @Override
  public void append(InternalRow row, TextBuffer text) {
    for (int index = 0; index < stored.length; index++) {
      if (index > 0) {
        text.append(',');
      }
      ScalarText scalar = scalars[index];
      if (row.isNullAt(stored[index])) {
        // A lone null would be an empty line, which readers skip.
        if (stored.length == 1) {
          text.appendAscii("\"\"");
        }
      } else if (scalar != null) {
        scalar.append(row, stored[index], text);
      } else {
        appendCell(TextViews.slice(row, stored[index]), index == 0, stored.length == 1, text);
      }
    }
  }

  private static void appendCell(Slice cell, boolean isFirst, boolean isAlone, TextBuffer text) {
    int first = cell.isEmpty() ? '"' : cell.bytes()[cell.start()];
    boolean isFormula = FORMULA_STARTS.indexOf(first) >= 0;
    // Some readers take a line that starts with # for a comment, and skip one that is only spaces.
    boolean needsQuotes =
        first == '"'
            || (first == '#' && isFirst)
            || (isAlone && !isFormula && first <= ' ' && cell.toString().trim().isEmpty());
    if (!isFormula && !needsQuotes && Bytes.isPlainCell(cell)) {
      text.append(cell);
      return;
    }
    String value = (isFormula ? "'" : "") + cell;
    text.append(
        Slice.of(
            needsQuotes || StringUtils.containsAny(value, ",\"\r\n")
                ? '"' + value.replace("\"", "\"\"") + '"'
                : value));
  }
}
