package dev.logsieve.intersect.list;

import dev.logsieve.pipeline.scan.RejectLimit;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Values;
import java.util.List;
import java.util.Optional;

/** Where a URL list is, and what the user says outright about its layout. */
public record ListSettings(
    List<String> paths,
    Optional<String> column,
    Optional<Separator> separator,
    Optional<Boolean> header,
    ListEncoding encoding,
    Optional<RejectLimit> rejectLimit) {

  /** Reads the keys below {@code prefix}. */
  public static ListSettings read(Settings settings, String prefix) {
    return new ListSettings(
        settings.required(prefix + ".path", "--list"),
        settings.parse(prefix + ".column", ListSettings::column),
        settings.parse(prefix + ".separator", Separator::parse),
        settings.parse(prefix + ".header", Values::isOn),
        settings.parse(prefix + ".encoding", ListEncoding::named).orElse(ListEncoding.DEFAULT),
        settings.parse(prefix + ".max-rejected", RejectLimit::parse));
  }

  private static String column(String text) {
    if (text.isBlank() || text.matches("0+|-\\d+")) {
      throw Values.wrong(text, "a header name or a number from 1");
    }
    return text.strip();
  }

  /** The chosen column, counting from 0, if it was given as a number. */
  Optional<Integer> columnIndex() {
    return column.filter(text -> text.matches("\\d{1,9}")).map(text -> Integer.parseInt(text) - 1);
  }

  /** The header that marks the column. */
  String headerName() {
    return columnIndex().isPresent() ? "url" : column.orElse("url");
  }
}
