package dev.logsieve.pipeline.output.print;

import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.console.EscapedOutput;
import dev.logsieve.pipeline.output.write.OutputFormat;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.InputFile;
import dev.logsieve.reader.files.Storage;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;

/** Copies the csv or jsonl files of a result to stdout, in their order and with one header. */
record FilePrinter(Console console, OutputFormat format) {
  private static final int BLOCK_BYTES = 1 << 16;

  /** Stops early if stdout fails. */
  void print(Configuration hadoop, Path folder) throws IOException {
    Storage storage = new Storage(hadoop);
    List<InputFile> parts =
        new ArrayList<>(FileListing.of(storage, List.of(folder.toString()), "").files());
    parts.sort(
        Comparator.comparing(part -> Integer.valueOf(part.path().getName().split("-", -1)[1])));
    OutputStream out = escapes() ? new EscapedOutput(console.data()) : console.data();
    // A cluster's settings may have had Spark compress the files.
    CompressionCodecFactory codecs = new CompressionCodecFactory(hadoop);
    boolean isFirst = true;
    for (InputFile part : parts) {
      CompressionCodec codec = codecs.getCodec(part.path());
      try (InputStream stored = storage.open(part.path(), 0);
          InputStream text =
              new BufferedInputStream(codec == null ? stored : codec.createInputStream(stored))) {
        if (format == OutputFormat.CSV && !isFirst) {
          skipHeader(text);
        }
        copy(text, out);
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
  private boolean escapes() {
    return format == OutputFormat.JSONL || console.previewRows() > 0 || System.console() != null;
  }

  private void copy(InputStream text, OutputStream out) throws IOException {
    byte[] block = new byte[BLOCK_BYTES];
    for (int length;
        !console.data().checkError() && (length = text.readNBytes(block, 0, BLOCK_BYTES)) > 0; ) {
      out.write(block, 0, length);
    }
  }
}
