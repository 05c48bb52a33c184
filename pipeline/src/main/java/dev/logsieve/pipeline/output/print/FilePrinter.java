package dev.logsieve.pipeline.output.print;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.output.write.OutputFormat;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.InputFile;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.files.Unpacker;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import org.apache.hadoop.fs.Path;

/** Copies the csv or jsonl files of a result to stdout, in their order and with one header. */
record FilePrinter(Console console, OutputFormat format) {
  private static final int BLOCK_BYTES = 1 << 16;

  /** It stops early if stdout fails. */
  void print(Storage storage, Path folder) throws IOException {
    List<InputFile> parts =
        new ArrayList<>(FileListing.of(storage, List.of(folder.toString()), "").files());
    parts.sort(
        Comparator.comparing(part -> Integer.valueOf(part.path().getName().split("-", -1)[1])));
    boolean isFirst = true;
    for (InputFile part : parts) {
      try (Unpacker contents = new Unpacker(storage, Split.whole(part))) {
        InputStream text = new BufferedInputStream(requireNonNull(contents.next()).bytes());
        if (format == OutputFormat.CSV && !isFirst) {
          skipHeader(text);
        }
        copy(text);
        isFirst &= part.length() == 0;
      }
    }
  }

  private static void skipHeader(InputStream text) throws IOException {
    boolean quoted = false;
    for (int next = text.read(); next >= 0 && (quoted || next != '\n'); next = text.read()) {
      quoted ^= next == '"';
    }
  }

  /**
   * Other programs get csv exactly as it is. JSON's escapes change no value, so it always gets
   * them.
   */
  @SuppressWarnings(
      "SystemConsoleNull") // On JDK 17, 21 and 25 it is null unless there is a terminal.
  private void copy(InputStream text) throws IOException {
    boolean escapes =
        format == OutputFormat.JSONL || console.previewRows() > 0 || System.console() != null;
    PrintStream out = console.out();
    byte[] block = new byte[BLOCK_BYTES + 1];
    for (int length; !out.checkError() && (length = text.readNBytes(block, 0, BLOCK_BYTES)) > 0; ) {
      // The two bytes of a control character from U+0080 on stay together.
      length += block[length - 1] == (byte) 0xc2 ? text.readNBytes(block, length, 1) : 0;
      int written = 0;
      for (int position = 0; escapes && position < length; position++) {
        int width = controlWidth(block, position, length);
        if (width > 0) {
          out.write(block, written, position - written);
          written = position + width;
          out.print("\\u00" + HexFormat.of().toHexDigits(block[written - 1]));
        }
      }
      out.write(block, written, length - written);
    }
  }

  /** The length of the control character at a position, or 0. A line feed and a tab do no harm. */
  private static int controlWidth(byte[] block, int position, int length) {
    byte first = block[position];
    if (first >= ' ' && first != 0x7f) {
      return 0;
    }
    if (first >= 0) {
      return first == '\n' || first == '\t' ? 0 : 1;
    }
    return first == (byte) 0xc2 && position + 1 < length && block[position + 1] < (byte) 0xa0
        ? 2
        : 0;
  }
}
