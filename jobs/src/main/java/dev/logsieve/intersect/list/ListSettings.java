package dev.logsieve.intersect.list;

import dev.logsieve.pipeline.csv.Separator;
import dev.logsieve.pipeline.csv.TextEncoding;
import dev.logsieve.pipeline.scan.RejectLimit;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.SettingGroup;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.Values;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** What the user says outright about a URL list. */
public record ListSettings(
    Optional<String> column,
    Optional<Separator> separator,
    Optional<Boolean> header,
    TextEncoding encoding,
    Optional<RejectLimit> rejectLimit) {

  public static final SettingGroup GROUP = new SettingGroup();

  /** The result's identity has the paths as they are listed. */
  public static final Setting<List<String>> PATH =
      GROUP
          .paths("intersect.list.path")
          .repeatingFlag(
              "--list",
              "PATH",
              "A TSV, CSV or one-column list of URLs, a hosts file or an Adblock list. Repeats.")
          .leavesResultAlone();

  private static final Setting<Optional<String>> COLUMN =
      GROUP
          .optional("intersect.list.column", ListSettings::column)
          .flag("--list-column", "NAME|NUMBER", "The list's URL column, if it is not evident.")
          .shapesResult(column -> column.orElse("").toLowerCase(Locale.ROOT));
  private static final Setting<Optional<Separator>> SEPARATOR =
      GROUP
          .optional("intersect.list.separator", Separator::parse)
          .shapesResult(separator -> separator.map(Messages::label).orElse(""));
  private static final Setting<Optional<Boolean>> HEADER =
      GROUP
          .optional("intersect.list.header", Values::isOn)
          .shapesResult(header -> header.map(String::valueOf).orElse(""));
  private static final Setting<TextEncoding> ENCODING =
      GROUP
          .one("intersect.list.encoding", TextEncoding::named)
          .byDefault("UTF-8")
          .shapesResult(TextEncoding::name);
  private static final Setting<Optional<RejectLimit>> MAX_REJECTED =
      GROUP.optional("intersect.list.max-rejected", RejectLimit::parse).leavesResultAlone();

  public static ListSettings of(Settings settings) {
    return new ListSettings(
        settings.get(COLUMN),
        settings.get(SEPARATOR),
        settings.get(HEADER),
        settings.get(ENCODING),
        settings.get(MAX_REJECTED));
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
