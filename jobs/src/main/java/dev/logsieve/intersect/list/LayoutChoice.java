package dev.logsieve.intersect.list;

import dev.logsieve.intersect.list.Sample.Look;
import dev.logsieve.intersect.list.Sample.SampleRow;
import dev.logsieve.pipeline.error.UserException;
import dev.logsieve.pipeline.error.Words;
import dev.logsieve.pipeline.input.ByteSample;
import dev.logsieve.pipeline.input.FileBytes;
import dev.logsieve.pipeline.input.InputFile;
import dev.logsieve.pipeline.input.UsualCauses;
import dev.logsieve.pipeline.json.Slice;
import dev.logsieve.pipeline.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;

/** Works out a list file's header and URL column from its first rows, or says why it cannot. */
final class LayoutChoice {
  private static final int HEAD_BYTES = 256 << 10;

  private final String file;
  private final Sample sample;
  private final ListSettings settings;

  private LayoutChoice(String file, Sample sample, ListSettings settings) {
    this.file = file;
    this.sample = sample;
    this.settings = settings;
  }

  static ListLayout of(Storage storage, InputFile listed, ListSettings settings)
      throws IOException {
    String file = Storage.display(listed.path());
    byte[] head;
    try (InputStream stream =
        settings.encoding().lines(FileBytes.open(storage, listed.path(), listed.length(), 0))) {
      head = stream.readNBytes(HEAD_BYTES);
    }
    Slice start = new Slice().set(head, 0, head.length);
    if (!ByteSample.EMPTY.with(start).isText()) {
      throw UserException.data(
          ("The list "
                  + file
                  + " is not "
                  + settings.encoding().name()
                  + " text. "
                  + UsualCauses.ofContent(start).orElse(""))
              .strip(),
          "For text in another encoding, name it with --set intersect.list.encoding=NAME.");
    }
    if (head.length == HEAD_BYTES) {
      head = Arrays.copyOf(head, ArrayUtils.lastIndexOf(head, (byte) '\n') + 1);
    }
    return new LayoutChoice(file, new SeparatorChoice(file, head, settings).choose(), settings)
        .choose();
  }

  private ListLayout choose() {
    if (sample.rows().isEmpty()) {
      return new ListLayout(
          file, sample.separator(), settings.columnIndex().orElse(0), "", 1, 0, 0);
    }
    boolean mayHaveHeader = settings.header().orElse(true);
    OptionalInt named = mayHaveHeader ? sample.header(settings.headerName()) : OptionalInt.empty();
    int column = settings.columnIndex().orElseGet(() -> column(named));
    int skipped = 0;
    if (named.isPresent()) {
      skipped = named.getAsInt() + 1;
    } else if (mayHaveHeader) {
      int least = settings.header().isPresent() ? 1 : 0;
      skipped = Math.max(least, firstRowOfData(column));
    }
    List<String> header = skipped == 0 ? List.of() : sample.rows().get(skipped - 1).cells();
    boolean isHeader = named.isPresent() || (column < header.size() && header.size() > 1);
    int usual = sample.separator() == Separator.NONE ? 1 : Sample.usualWidth(sample.from(skipped));
    int width =
        named.isPresent() ? header.size() : isHeader ? Math.max(header.size(), usual) : usual;
    if (column >= width) {
      throw doubt("has no column " + (column + 1));
    }
    return new ListLayout(
        file,
        sample.separator(),
        column,
        isHeader && column < header.size() ? header.get(column) : "",
        width,
        skipped,
        skipped == 0 ? 0 : sample.rows().get(skipped - 1).offset() + 1);
  }

  /** Titles and headers are skipped only above a column of addresses; any other row is a key. */
  private int firstRowOfData(int column) {
    int first = sample.first(row -> row.look(column).isAddress());
    return Sample.mostly(sample.from(first), column, Look::isAddress) ? first : 0;
  }

  private int column(OptionalInt header) {
    if (header.isPresent()) {
      List<Integer> named =
          sample.rows().get(header.getAsInt()).columnsNamed(settings.headerName());
      if (named.size() > 1) {
        throw doubt("has several columns headed " + settings.headerName());
      }
      return named.get(0);
    }
    if (settings.column().isPresent()) {
      throw doubt("has no column headed " + settings.headerName());
    }
    if (sample.separator() == Separator.NONE) {
      return 0;
    }
    List<Integer> columns = columnsOf(look -> look == Look.URL);
    if (columns.isEmpty()) {
      columns = columnsOf(Look::isAddress);
    }
    if (columns.size() != 1) {
      throw doubt(columns.isEmpty() ? "has no column of URLs" : "has several columns of URLs");
    }
    return columns.get(0);
  }

  private List<Integer> columnsOf(Predicate<Look> test) {
    List<SampleRow> body = sample.from(sample.first(row -> row.isWide() && row.hasAddress()));
    return IntStream.range(0, Sample.usualWidth(body))
        .filter(column -> Sample.mostly(body, column, test))
        .boxed()
        .toList();
  }

  private UserException doubt(String problem) {
    List<String> cells =
        sample.aboveBody().filter(SampleRow::isWide).orElse(sample.body().get(0)).cells();
    List<String> numbered =
        IntStream.range(0, cells.size())
            .mapToObj(index -> (index + 1) + ": " + cells.get(index))
            .toList();
    return UserException.data(
        "The list " + file + " " + problem + ". Its columns are " + Words.some(numbered, 50) + ".",
        "Choose one with --list-column NAME or --list-column NUMBER.");
  }
}
