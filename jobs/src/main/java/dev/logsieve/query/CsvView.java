package dev.logsieve.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.logsieve.pipeline.csv.Cells;
import dev.logsieve.pipeline.csv.CsvRows;
import dev.logsieve.pipeline.csv.Separator;
import dev.logsieve.pipeline.csv.TextEncoding;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Content;
import dev.logsieve.reader.files.InputFile;
import dev.logsieve.reader.files.LineLimit;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.files.Unpacker;
import dev.logsieve.reader.json.Bytes;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.records.Lines;
import dev.logsieve.reader.scan.SplitFormat;
import dev.logsieve.reader.spark.SparkInternals;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * A CSV or TSV file with a header, as text columns. Cells are trimmed, and an empty one is null. A
 * row of another width fails the query, since a view has no rejects.
 */
record CsvView(List<String> header, Separator separator, LineLimit maxLine) implements SplitFormat {
  private static final TextEncoding ENCODING = TextEncoding.named(UTF_8.name());
  private static final String SAVE_AS_CSV =
      "Save it as CSV or TSV in UTF-8, with the header in its first row.";

  /** The separator is the one that gives the first file's header the most cells. */
  static CsvView of(Storage storage, InputFile file, LineLimit maxLine) throws IOException {
    boolean isTsv = StringUtils.containsIgnoreCase(file.path().getName(), ".tsv");
    CsvView best = new CsvView(List.of(), Separator.COMMA, maxLine);
    UserException problem =
        UserException.data(Storage.display(file.path()) + " has no header.", SAVE_AS_CSV);
    for (Separator separator :
        List.of(
            isTsv ? Separator.TAB : Separator.COMMA,
            Separator.TAB,
            Separator.COMMA,
            Separator.SEMICOLON)) {
      try (Unpacker contents = new Unpacker(storage, Split.whole(file))) {
        Content content = contents.next();
        List<String> header =
            content == null ? List.of() : new Sheet(content, separator, maxLine).header();
        best = header.size() > best.header.size() ? new CsvView(header, separator, maxLine) : best;
      } catch (UserException unreadable) {
        problem = unreadable;
      }
    }
    if (best.header.isEmpty()) {
      throw problem;
    }
    if (best.header.get(0).matches("\\[?\\{.*")) {
      throw UserException.data(
          Storage.display(file.path())
              + " looks like JSON, and a view must be CSV, TSV or Parquet.",
          "Give JSON with --input, or turn it into Parquet with logsieve ingest.");
    }
    return best;
  }

  /** A column with no name is called as Spark would call it. */
  @Override
  public StructType schema() {
    return DataTypes.createStructType(
        IntStream.range(0, header.size())
            .mapToObj(
                column ->
                    DataTypes.createStructField(
                        StringUtils.defaultIfEmpty(header.get(column), "_c" + column),
                        DataTypes.StringType,
                        true))
            .toList());
  }

  @Override
  public Decoders openTask() {
    return (split, contents, account, rows) ->
        new Decoder() {
          private @Nullable Sheet sheet;

          @Override
          public boolean decodeNext() throws IOException {
            while (sheet == null || !sheet.next()) {
              Content content = contents.next();
              if (content == null) {
                return false;
              }
              sheet = new Sheet(content, separator, maxLine);
              if (!sheet.header().equals(header)) {
                throw sheet.failure(
                    "the header differs from that of the view's first file",
                    "Give each kind of file a view of its own.");
              }
            }
            rows.accept(sheet.row(header.size()));
            return true;
          }

          @Override
          public void finish() {}
        };
  }

  /** The rows of one file. */
  private static final class Sheet {
    private final String file;
    private final Lines lines;
    private final CsvRows rows;

    Sheet(Content content, Separator separator, LineLimit maxLine) throws IOException {
      this.file = content.name();
      this.lines = new Lines(content.with(ENCODING.lines(content.bytes())), maxLine);
      this.rows = new CsvRows(file, lines, separator, ENCODING);
    }

    /** Moves to the next row that is not empty. */
    boolean next() throws IOException {
      while (lines.next()) {
        try {
          rows.read();
        } catch (Rejection broken) {
          throw failure(
              broken.detail(),
              "Put the whole cell in double quotes, and double each quote inside it.");
        }
        Slice text = rows.text();
        if (!Bytes.isUtf8(text.bytes(), text.start(), text.end())
            || Bytes.find(text.bytes(), text.start(), text.end(), '\0') < text.end()) {
          throw failure("the row is not UTF-8 text", SAVE_AS_CSV);
        }
        if (rows.cells().filled() > 0) {
          return true;
        }
      }
      return false;
    }

    List<String> header() throws IOException {
      Cells cells = rows.cells();
      return next()
          ? IntStream.range(0, cells.filled())
              .mapToObj(index -> cells.get(index).toString())
              .toList()
          : List.of();
    }

    InternalRow row(int width) {
      Cells cells = rows.cells();
      if (cells.count() < width || cells.filled() > width) {
        throw failure(
            "the row has " + Messages.count(cells.count(), "cell") + ", and the header " + width,
            "Correct the row. The header must be the first row, and a cell that holds the separator"
                + " needs double quotes.");
      }
      Object[] values = new Object[width];
      for (int column = 0; column < width; column++) {
        Slice cell = cells.get(column);
        values[column] = cell.isEmpty() ? null : UTF8String.fromBytes(cell.copy());
      }
      return SparkInternals.row(values);
    }

    UserException failure(String problem, String remedy) {
      return UserException.data(file + ":" + rows.number() + ": " + problem + ".", remedy);
    }
  }
}
